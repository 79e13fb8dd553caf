"""Runs Gradescope autograders. `judge/tasks/autograder.py` is the way in."""
