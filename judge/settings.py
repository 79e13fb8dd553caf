"""The ADJUDGE_* variables that a judging machine reads."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

SERVER_URL_FILE = "server-url"  # In a site's data folder: where it last listened.
FOLDERS_ADVICE = "ADJUDGE_DATA_DIR and ADJUDGE_CACHE_DIR can name folders outside the home folder."


@contextmanager
def _needing_home() -> Iterator[None]:
    try:
        yield
    except RuntimeError:  # No HOME, and a user that the system does not know.
        raise OSError(f"This user has no home folder. {FOLDERS_ADVICE}") from None


@_needing_home()
def default_data_dir() -> Path:
    return platformdirs.user_data_path("adjudge")


@_needing_home()
def default_cache_dir() -> Path:
    return platformdirs.user_cache_path("adjudge")


@_needing_home()
def from_home(path: Path) -> Path:
    return path.expanduser()


class JudgeSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ADJUDGE_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=default_data_dir)
    cache_dir: Path = Field(default_factory=default_cache_dir)
    languages_file: Path | None = None
    server_url: str = "http://127.0.0.1:8000"
    broker_url: str | None = None
    worker_token: str | None = None
    package_index: str | None = None

    @field_validator("data_dir", "cache_dir", "languages_file")
    @classmethod
    def _from_home(cls, path: Path | None) -> Path | None:
        return from_home(path) if path else None

    def current_server_url(self) -> str:
        """Unless one was set, that of the site in the data folder, which a restart may change."""
        if "server_url" not in self.model_fields_set:
            with suppress(OSError):
                return (self.data_dir / SERVER_URL_FILE).read_text().strip()
        return self.server_url
