"""An assignment's Python libraries: read from its requirements, then pinned and downloaded."""


def python_series(version: str) -> str:
    """3.12 for 3.12.3. Compiled libraries suit one series."""
    return ".".join(version.split(".")[:2])
