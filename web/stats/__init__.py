"""Figures and lists that are read across features. Nothing here writes."""
