"""Opens a site's database for a command, bringing it up to date first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.exc import ArgumentError, DatabaseError

import migrations
from adjudge.errors import CommandError
from web.contests import demo
from web.core.database import SQLITE_FILE, connect, open_session
from web.core.settings import Settings
from web.setup import set_up


def existing_site(data: Path | None) -> Settings:
    settings = Settings(data_dir=data) if data else Settings()
    if not (settings.data_dir / "files").is_dir():
        raise CommandError(f"There is no site in {settings.data_dir}. Name its folder with --data.")
    if not (settings.database_url or (settings.data_dir / SQLITE_FILE).exists()):
        raise CommandError(
            f"{settings.data_dir} holds no database. Set ADJUDGE_DATABASE_URL as the site has it."
        )
    return settings


@contextmanager
def connected(settings: Settings) -> Iterator[Engine]:
    """Leaves the database as it is. What goes wrong with it becomes a plain message."""
    try:
        engine = connect(settings)
    except (ArgumentError, ImportError, ValueError) as error:
        raise CommandError(
            f"ADJUDGE_DATABASE_URL should look like postgresql://USER:PASSWORD@HOST/NAME ({error})."
        ) from error
    try:
        yield engine
    except DatabaseError as error:
        raise CommandError(f"The database cannot be used: {error.orig}") from error
    except migrations.NewerDataError as error:
        raise CommandError(str(error)) from error
    finally:
        engine.dispose()


@contextmanager
def open_database(settings: Settings) -> Iterator[Engine]:
    """Sets a new site up, and prints the password of `admin` if it made one."""
    with connected(settings) as engine:
        migrations.upgrade(engine)
        if password := set_up(settings, engine):
            print(f"Log in as admin with the password {password} (shown only now).", flush=True)
        yield engine


def set_up_demo(engine: Engine) -> str | None:
    """Returns the path of the demo's board, if the site now has one."""
    with open_session(engine) as db:
        demo.add_demo(db)
        return f"/contests/{demo.SLUG}/board" if demo.has_demo(db) else None
