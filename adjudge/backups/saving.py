"""Copies a site, running or not, and changes nothing in it."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection, Engine, Table, select

import migrations
from adjudge.backups.archive import (
    BATCH_ROWS,
    CHECKSUM_BYTES,
    CONTENTS,
    FORMAT,
    SECRETS,
    Contents,
    SavedTable,
    checksum_of,
    tables_of,
)
from problems.store import CHUNK_BYTES
from web.core.columns import utc_now
from web.core.errors import UserError


def save(engine: Engine, data_dir: Path, target: Path, show: Callable[[str], None]) -> Contents:
    """The target appears whole or not at all, and only its owner can read it."""
    descriptor, partial = tempfile.mkstemp(dir=target.parent, prefix=".partial-")
    try:
        with os.fdopen(descriptor, "w+b") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                contents = _fill(archive, engine, data_dir, show)
                archive.comment = bytes(CHECKSUM_BYTES)
            file.write(checksum_of(file))
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)
    return contents


def _fill(
    archive: ZipFile, engine: Engine, data_dir: Path, show: Callable[[str], None]
) -> Contents:
    with engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")  # Its first read fixes what all of them see.
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        made_at, revision = utc_now(), migrations.revision_of(connection)
        if revision is None:
            raise UserError("The database holds no site. Check ADJUDGE_DATABASE_URL.")
        show("Saving the database")
        tables = {
            each.name: _add_table(archive, connection, each) for each in tables_of(connection)
        }
    # A file is stored before any row names it and never changes, so these cover the rows above.
    files = sorted((data_dir / "files").glob("[0-9a-f]" * 64))
    for number, path in enumerate(files, 1):
        show(f"Saving file {number:,} of {len(files):,}")
        _add_file(archive, path)
    for name in SECRETS:
        if (data_dir / name).exists():
            archive.writestr(f"secrets/{name}", (data_dir / name).read_bytes())
    contents = Contents(format=FORMAT, made_at=made_at, schema_revision=revision, tables=tables)
    archive.writestr(CONTENTS, contents.model_dump_json(indent=1))
    return contents


def _add_table(archive: ZipFile, connection: Connection, table: Table) -> SavedTable:
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=BATCH_ROWS)
    row_count = 0
    with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as lines:
        for row in connection.execute(query):
            lines.write(json.dumps(tuple(row), default=datetime.isoformat).encode() + b"\n")
            row_count += 1
    return SavedTable(columns=table.columns.keys(), row_count=row_count)


def _add_file(archive: ZipFile, path: Path) -> None:
    hasher = hashlib.sha256()
    with path.open("rb") as file, archive.open(f"files/{path.name}", "w", force_zip64=True) as copy:
        while chunk := file.read(CHUNK_BYTES):
            hasher.update(chunk)
            copy.write(chunk)
    if hasher.hexdigest() != path.name:
        raise UserError(
            f"{path} is damaged, so no backup was made. Replace it from an earlier backup, or "
            "delete it and go on without it."
        )
