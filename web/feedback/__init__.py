"""Showing solvers why an answer is wrong, as far as staff allow."""
