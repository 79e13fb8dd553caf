"""Logging in, one's own account, and the staff's list of users."""
