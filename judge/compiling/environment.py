"""Installs an assignment's pinned Python libraries, in the sandbox and once for each machine."""

from dataclasses import dataclass
from pathlib import Path

from judge.compiling.builder import Builder, CompileError, build_key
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


def install_libraries(
    builder: Builder, libraries: Libraries, store: FileStore, python: Toolchain, version: str
) -> Environment:
    """Raises `JuryError` if they cannot be installed."""
    pinned = _pinned_for(libraries, python_series(version))
    target = f"lib/python{python_series(version)}/site-packages"
    key = "environment-" + build_key(repr((python.fingerprint, _INSTALL, pinned.installed)), {})

    def files() -> dict[str, bytes]:
        installed = {f".installed/{name}": digest for name, digest in pinned.installed.items()}
        tools = {f".tools/{name}": digest for name, digest in pinned.tools.items()}
        return store.read_all(installed | tools)

    env = {
        "PYTHON": str(python.tool),
        "PIP": ".tools/" + next(name for name in pinned.tools if name.startswith("pip-")),
        "PIP_CONFIG_FILE": "/dev/null",
        "TARGET": target,
        "UNIXCONFDIR": "none",  # pip fails if /etc/debian_version is there but closed.
    }
    argv = ["/bin/sh", "-c", _INSTALL]
    try:
        folder = builder.build_once(key, argv, env, files, python.readable, INSTALL_TIME_S)
    except CompileError as error:
        raise JuryError(f"The assignment's libraries cannot be installed.\n{error}") from None
    return Environment(folder, folder / target)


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
