"""The workers, their languages, and metrics."""
