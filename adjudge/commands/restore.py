from pathlib import Path

import click

from adjudge.backups.restoring import open_backup, restore
from adjudge.output import steps
from adjudge.site_data import connected
from judge.wording import utc_time
from web.core.settings import Settings


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--data", type=Path, metavar="DIR", help="The new site's folder.")
def command(file: Path, data: Path | None) -> None:
    """Bring the site in FILE back, where there is none.

    It goes into SQLite, or into the PostgreSQL database that ADJUDGE_DATABASE_URL names.
    """
    settings = Settings(data_dir=data) if data else Settings()
    with (
        steps("Checking the backup") as show,
        open_backup(file) as backup,
        connected(settings) as engine,
    ):
        restore(backup, engine, settings, show)
    click.echo(
        f"Restored the site of {utc_time(backup.contents.made_at)} "
        f"({backup.contents.summary}) into {settings.data_dir}."
    )
