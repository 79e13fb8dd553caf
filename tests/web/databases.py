import uuid
from contextlib import contextmanager

import psycopg
from sqlalchemy import make_url

KINDS = ["sqlite", "postgresql"]


@contextmanager
def empty_database(request, kind):
    """Yields the value for the `database_url` setting."""
    if kind == "sqlite":
        yield None
        return
    server = make_url(request.getfixturevalue("postgres_url")).set(drivername="postgresql")
    name = f"web_{uuid.uuid4().hex}"
    with psycopg.connect(server.render_as_string(False), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield server.set(database=name).render_as_string(False)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
