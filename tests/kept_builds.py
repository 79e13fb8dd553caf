"""Keeps compiled programs from one run of the tests to the next, while judge/ stays the same.

A test that needs a compiler to run gives it a source or a language that no run has seen.
"""

import hashlib
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import judge


@contextmanager
def kept_builds(kept_in, cache_dir):
    """They are moved, so two runs at once share none, and a run that is killed leaves none."""
    kept, builds = kept_in / _judge_digest(), cache_dir / "builds"
    cache_dir.mkdir(mode=0o700)
    with suppress(FileNotFoundError):
        shutil.move(kept, builds)
    yield
    if builds.exists():
        shutil.rmtree(kept_in, ignore_errors=True)
        kept_in.mkdir(exist_ok=True)
        shutil.move(builds, kept)


def _judge_digest():
    files = sorted(Path(judge.__file__).parent.rglob("*"))
    sources = [each for each in files if each.is_file() and each.suffix != ".pyc"]
    return hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()[:16]
