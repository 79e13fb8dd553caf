"""The list of submissions, and a submission's page."""
