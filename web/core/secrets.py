"""The private data folder, and the secrets that a site makes up and keeps in it."""

import os
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from web.core.settings import Settings


def private_data_dir(settings: Settings) -> Path:
    """Closes an empty folder to others. One with files keeps its mode; ours in it are private."""
    folder = settings.data_dir
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    # A mounted volume may be someone else's; then its mode is theirs to choose.
    if status.st_mode & 0o077 and status.st_uid == os.geteuid() and not any(folder.iterdir()):
        folder.chmod(0o700)
    elif status.st_mode & stat.S_ISVTX and status.st_mode & stat.S_IWOTH:
        raise OSError(
            f"Everyone on this machine can put files in {folder}, so a site is not safe there. "
            f"Give it a folder of its own, such as {folder / 'adjudge'}."
        )
    return folder


def worker_token(settings: Settings) -> str:
    return settings.worker_token or _kept_secret(private_data_dir(settings) / "worker-token")


def cookie_key(settings: Settings) -> str:
    return _kept_secret(private_data_dir(settings) / "cookie-key")


def keep_secret(path: Path, secret: str) -> None:
    """A link never replaces, so processes that start together agree on one whole file."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secret)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)


def _kept_secret(path: Path) -> str:
    if not path.exists():
        keep_secret(path, secrets.token_urlsafe(32))
    secret = path.read_text().strip()
    if not secret:
        raise OSError(f"{path} is empty. Delete it, and the next start makes a new secret.")
    return secret
