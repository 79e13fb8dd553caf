"""The problems that a site holds, and their versions."""
