"""Runs one command under limits and reports measurements. Knows nothing of problems."""
