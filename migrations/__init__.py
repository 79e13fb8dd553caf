"""Alembic revisions, applied when the server starts."""
