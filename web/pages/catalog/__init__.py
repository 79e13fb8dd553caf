"""The list of problems, and a problem's page and files."""
