"""Takes judgings and chores from a server, runs them and reports."""
