"""Contests: who takes part, what they may see and send, and the live board."""
