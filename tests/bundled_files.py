"""Generating the bundled tests is most of a first start, so the tests do it once and share them."""

import os
import shutil
from contextlib import suppress

from judge.settings import JudgeSettings
from problems.bundled import BUNDLED_NAMES, load_bundled
from problems.store import FileStore


def shared_store():
    return FileStore(JudgeSettings().cache_dir / "local", durable=False)


def lend_bundled_files(folder):
    """Leaves a store's folder as if the bundled problems had been loaded into it."""
    store = shared_store()
    for name in BUNDLED_NAMES:
        load_bundled(name, store)
    folder.mkdir(parents=True, exist_ok=True)
    for file in store.root.glob("[0-9a-f]*"):
        with suppress(FileExistsError):
            os.link(file, folder / file.name)
    shutil.copytree(f"{store.root}-bundled", f"{folder}-bundled", dirs_exist_ok=True)
