"""Contests, for contestants and for staff."""
