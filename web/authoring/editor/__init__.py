"""Turns a problem into the editor's draft, and a draft into a problem."""
