"""Installs an assignment's pinned Python libraries, in the sandbox and once for each machine."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path

from judge.compiling.builder import Builder, CompileError
from judge.compiling.cache import MIN_AGE_S
from judge.languages.toolchain import Toolchain
from judge.running.outcome import JuryError
from problems.libraries import python_series
from problems.model import Libraries, PinnedFiles
from problems.store import FileStore

INSTALL_TIME_S = 900
# Copying a file to the cache changes its time, so its bytecode must not depend on that.
_INSTALL = """
"$PYTHON" -I "$PIP/pip" install --quiet --no-index --no-deps --no-compile --no-cache-dir \
    --disable-pip-version-check --find-links .tools --target "$TARGET" .installed/* || exit
"$PYTHON" -I -m compileall -qq -f --invalidation-mode unchecked-hash "$TARGET" || true
"""


@dataclass(frozen=True)
class Environment:
    """It is laid out as a Python user's own folder, so it comes after the standard library."""

    folder: Path
    site_packages: Path

    @property
    def readable(self) -> tuple[Path, ...]:
        return (self.folder,)

    @property
    def bin(self) -> Path:
        return self.site_packages / "bin"

    @property
    def env(self) -> dict[str, str]:
        """For a Python that is started without -s or -I."""
        return {"PYTHONUSERBASE": str(self.folder)}


class Environments:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._found: dict[str, tuple[Path, float]] = {}

    def get(
        self, libraries: Libraries, store: FileStore, python: Toolchain, version: str
    ) -> Environment:
        """Raises `JuryError` if they cannot be installed."""
        pinned = _pinned_for(libraries, python_series(version))
        target = f"lib/python{python_series(version)}/site-packages"
        recipe = repr((python.fingerprint, _INSTALL, pinned.installed))
        key = f"environment-{hashlib.sha256(recipe.encode()).hexdigest()[:40]}"
        folder, found_at = self._found.get(key, (None, 0))
        # Asking the cache measures thousands of files, which is too slow for each hand-in.
        if not folder or time.time() - found_at > MIN_AGE_S / 2 or not folder.exists():
            folder = self._install(key, pinned, store, python, target)
            self._found[key] = folder, time.time()
        return Environment(folder, folder / target)

    def _install(
        self, key: str, pinned: PinnedFiles, store: FileStore, python: Toolchain, target: str
    ) -> Path:
        def files() -> dict[str, bytes]:
            folders = {".installed": pinned.installed, ".tools": pinned.tools}
            return {
                f"{folder}/{name}": store.read(digest)
                for folder, inside in folders.items()
                for name, digest in inside.items()
            }

        env = {
            "PYTHON": str(python.tool),
            "PIP": ".tools/" + next(name for name in pinned.tools if name.startswith("pip-")),
            "PIP_CONFIG_FILE": "/dev/null",
            "TARGET": target,
            "UNIXCONFDIR": "none",  # pip fails if /etc/debian_version is there but closed.
        }
        argv = ["/bin/sh", "-c", _INSTALL]
        try:
            return self._builder.build_once(key, argv, env, files, python.readable, INSTALL_TIME_S)
        except CompileError as error:
            raise JuryError(f"The assignment's libraries cannot be installed.\n{error}") from None


def _pinned_for(libraries: Libraries, series: str) -> PinnedFiles:
    if series in libraries.pinned:
        return libraries.pinned[series]
    for pinned in libraries.pinned.values():
        if all(name.endswith("py3-none-any.whl") for name in pinned.installed if ".whl" in name):
            return pinned
    raise JuryError(
        f"The assignment's libraries were downloaded for Python {' and '.join(libraries.pinned)}, "
        f"but this machine has {series}. Import it again, which keeps their versions if it can."
    )
