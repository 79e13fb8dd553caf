"""Importing, editing, verifying and publishing problems."""
