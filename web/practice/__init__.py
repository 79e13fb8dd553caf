"""Solving published problems, outside any contest or course."""
