"""The ADJUDGE_* variables that a judging machine reads."""

from pathlib import Path

import platformdirs
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class JudgeSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ADJUDGE_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("adjudge"))
    cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("adjudge"))
    languages_file: Path | None = None
    server_url: str = "http://127.0.0.1:8000"
    broker_url: str | None = None
    worker_token: str | None = None

    @field_validator("data_dir", "cache_dir", "languages_file")
    @classmethod
    def _from_home(cls, path: Path | None) -> Path | None:
        return path.expanduser() if path else None
