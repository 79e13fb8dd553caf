"""Submissions, their judgings, and the queue that those make."""
