"""Brings a backup back into an empty site, on either database: all of it, or nothing."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from sqlalchemy import Connection, DateTime, Engine, Table, func, insert, select

import migrations
from adjudge.backups.archive import (
    BATCH_ROWS,
    CONTENTS,
    FORMAT,
    SECRETS,
    Contents,
    SavedTable,
    checksum_of,
    tables_of,
)
from problems.store import CHUNK_BYTES
from web.core.errors import UserError
from web.core.secrets import keep_secret
from web.core.settings import Settings
from web.core.site import open_store

_FILE = re.compile("files/([0-9a-f]{64})")


class Backup(NamedTuple):
    archive: ZipFile
    contents: Contents


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    """Checks every byte first."""
    with path.open("rb") as file:
        if checksum_of(file) != file.read():
            raise UserError(
                f"{path} is damaged or cut short, or is not an Adjudge backup. Nothing was changed."
            )
        archive = ZipFile(file)
        said = json.loads(archive.read(CONTENTS))
        if said["format"] > FORMAT or said["schema_revision"] not in migrations.revisions():
            raise UserError(f"{path} is from a newer version of Adjudge. Upgrade to restore it.")
        yield Backup(archive, Contents.model_validate(said))


def restore(
    backup: Backup, engine: Engine, settings: Settings, show: Callable[[str], None]
) -> None:
    archive, contents = backup
    with migrations.changing_schema(engine) as connection:
        _make_room(connection)
        migrations.advance(connection, contents.schema_revision)
        show("Restoring the database")
        for table in tables_of(connection):
            _fill_table(connection, archive, table, contents.tables[table.name])
        migrations.advance(connection)
        _copy_files(archive, settings, show)  # Before the commit makes rows name them.


def _make_room(connection: Connection) -> None:
    """A start that failed may have left empty tables, perhaps newer than the backup's."""
    tables = tables_of(connection)
    is_foreign = bool(tables) and migrations.revision_of(connection) is None
    if is_foreign or any(connection.execute(select(each).limit(1)).first() for each in tables):
        raise UserError(
            "This site has data already, and nothing was changed. Restore into a new --data "
            "folder and, with PostgreSQL, a new database."
        )
    for table in reversed(tables):
        table.drop(connection)
    connection.exec_driver_sql("DROP TABLE IF EXISTS alembic_version")


def _fill_table(connection: Connection, archive: ZipFile, table: Table, saved: SavedTable) -> None:
    instants = [name for name in saved.columns if isinstance(table.c[name].type, DateTime)]

    def row_of(line: bytes) -> dict[str, object]:
        row = dict(zip(saved.columns, json.loads(line), strict=True))
        return row | {name: datetime.fromisoformat(row[name]) for name in instants if row[name]}

    with archive.open(f"tables/{table.name}.jsonl") as lines:
        while batch := [row_of(line) for line in islice(lines, BATCH_ROWS)]:
            connection.execute(insert(table), batch)
    counter = table.autoincrement_column
    if connection.dialect.name == "postgresql" and counter is not None and saved.row_count:
        sequence = func.pg_get_serial_sequence(table.name, counter.name)
        connection.execute(select(func.setval(sequence, func.max(counter))))


def _copy_files(archive: ZipFile, settings: Settings, show: Callable[[str], None]) -> None:
    store = open_store(settings)
    digests = [match[1] for match in map(_FILE.fullmatch, archive.namelist()) if match]
    for number, digest in enumerate(digests, 1):
        show(f"Restoring file {number:,} of {len(digests):,}")
        with archive.open(f"files/{digest}") as file:
            store.add_chunks(iter(lambda: file.read(CHUNK_BYTES), b""), digest)
    for name in SECRETS:
        if f"secrets/{name}" in archive.namelist():
            keep_secret(settings.data_dir / name, archive.read(f"secrets/{name}").decode())
