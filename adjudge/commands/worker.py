from pathlib import Path

import click

from adjudge.broker import check_broker_url
from adjudge.errors import CommandError
from adjudge.judging_machine import run_judging_machine
from judge.cores import core_count
from judge.machine import Machine
from judge.settings import JudgeSettings


@click.command("worker")
@click.option("--data", type=Path, metavar="DIR", help="The folder of a site on this machine.")
@click.option(
    "--workers",
    type=click.IntRange(1),
    metavar="N",
    help="Submissions to judge at once.  [default: one for each core]",
)
def command(data: Path | None, workers: int | None) -> None:
    """Judge for a running site until Ctrl-C.

    Set ADJUDGE_SERVER_URL, ADJUDGE_WORKER_TOKEN and ADJUDGE_BROKER_URL as the site has them. For
    a site on this machine, --data finds its address, and its own token and queue.
    """
    settings = JudgeSettings(data_dir=data) if data else JudgeSettings()
    kept_token = settings.data_dir / "worker-token"
    token = settings.worker_token or (kept_token.exists() and kept_token.read_text().strip())
    if not token:
        raise CommandError(
            "Set ADJUDGE_WORKER_TOKEN to the site's worker token. A site that was given none "
            "keeps its own in the file `worker-token` in its data folder."
        )
    if not settings.broker_url and not (settings.data_dir / "queue").is_dir():
        raise CommandError(
            f"There is no site in {settings.data_dir}. Name its folder with --data or, for a site "
            "on another machine, set ADJUDGE_BROKER_URL to the Redis that it uses."
        )
    check_broker_url(settings.broker_url)
    run_judging_machine(settings, Machine(settings), token, workers or core_count())
