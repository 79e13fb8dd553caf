"""Judging by unit tests: a file or folder for each framework, and what they share."""
