"""Judges a program on inputs that are not the problem's tests: a solver's own, or generated."""
