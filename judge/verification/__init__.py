"""Proves a problem sound before contestants meet it."""
