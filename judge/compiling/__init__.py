"""Turns source files into a program that can be run."""
