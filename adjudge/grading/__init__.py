"""Marks a class's files with no site: who handed in what, its mark, and feedback."""
