class LibraryError(Exception):
    """The libraries cannot be pinned. The text says why, for the assignment's author."""
