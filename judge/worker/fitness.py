"""Whether this machine should take work."""

import shutil
import tempfile
from pathlib import Path

MIN_FREE_MIB = 32


def trouble(cache_dir: Path) -> str:
    """Empty if there is none."""
    for folder in (tempfile.gettempdir(), cache_dir):
        if shutil.disk_usage(folder).free < MIN_FREE_MIB << 20:
            return f"The disk that holds {folder} has under {MIN_FREE_MIB} MiB free."
    return ""
