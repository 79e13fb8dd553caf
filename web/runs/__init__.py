"""Custom runs and searches for a failing input. They count for nothing."""
