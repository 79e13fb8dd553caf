"""The database schema's history. A revision is `versions/NNNN_what.py`, and its id is NNNN."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

_FOLDER = Path(__file__).parent
_POSTGRES_LOCK_ID = 0x41444A55444745  # "ADJUDGE"


class NewerDataError(Exception):
    """The database was written by a later version of Adjudge."""


def upgrade(engine: Engine) -> None:
    """Applies all missing revisions or none. Servers that start together take turns."""
    with engine.connect() as connection:
        if _is_up_to_date(connection):
            return
        is_sqlite = connection.dialect.name == "sqlite"
        try:
            if is_sqlite:
                # SQLite alters a table by copying it, which foreign keys would forbid.
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRES_LOCK_ID})")
            if not _is_up_to_date(connection):
                _run_alembic(connection)
            connection.commit()
        finally:
            connection.invalidate()  # Its settings must not reach the pool.


def _is_up_to_date(connection: Connection) -> bool:
    if "alembic_version" not in inspect(connection).get_table_names():
        return False
    known = sorted(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9]*.py"))
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in known:
        raise NewerDataError(
            f"This site's data is from a newer version of Adjudge (schema {revision}; this one "
            f"knows up to {known[-1]}). Nothing was changed. Upgrade Adjudge to open it."
        )
    return bool(revision == known[-1])


def _run_alembic(connection: Connection) -> None:
    # Slow to import, and most starts have nothing for it to do.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
