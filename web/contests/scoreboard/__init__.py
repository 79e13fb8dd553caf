"""A contest's scoreboard, kept in memory, and what is made from it."""
