"""Opens a site's database for a command, bringing it up to date first."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import ArgumentError, OperationalError

import migrations
from adjudge.errors import CommandError
from web.contests import demo
from web.database import connect, open_session
from web.refusals import RefusalError
from web.settings import Settings
from web.setup import set_up


@contextmanager
def open_database(settings: Settings) -> Iterator[Engine]:
    """Sets a new site up, and prints the password of `admin` if it made one."""
    try:
        engine = connect(settings)
    except (ArgumentError, ImportError, ValueError) as error:
        raise CommandError(
            f"ADJUDGE_DATABASE_URL should look like postgresql://USER:PASSWORD@HOST/NAME ({error})."
        ) from error
    try:
        migrations.upgrade(engine)
        if password := set_up(settings, engine):
            print(f"Log in as admin with the password {password} (shown only now).", flush=True)
        yield engine
    except OperationalError as error:
        raise CommandError(f"The database cannot be used: {error.orig}") from error
    except (migrations.NewerDataError, RefusalError) as error:
        raise CommandError(str(error)) from error
    finally:
        engine.dispose()


def set_up_demo(engine: Engine) -> str | None:
    """Returns the path of the demo's board, if the site now has one."""
    with open_session(engine) as db:
        demo.add_demo(db)
        return f"/contests/{demo.SLUG}/board" if demo.has_demo(db) else None
