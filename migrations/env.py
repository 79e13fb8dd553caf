"""Alembic runs this file. The transaction and the lock are `migrations.upgrade`'s."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
