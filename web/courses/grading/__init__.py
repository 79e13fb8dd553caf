"""Marks, the gradebook, and what teachers do to them."""
