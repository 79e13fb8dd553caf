"""Generates what a problem's package left out: inputs, answers and the time limit."""
