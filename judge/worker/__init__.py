"""Takes jobs from a server, runs them and reports."""
