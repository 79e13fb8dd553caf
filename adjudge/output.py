"""What commands print. Results go to stdout; progress and warnings go to stderr."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, NoReturn

import click
from rich.console import Console
from rich.text import Text

from adjudge.errors import DONE, REJECTED, CommandError
from checkers.outcome import Verdict

LOG_INTERVAL_S = 5

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")

# With markup off, what programs and packages say is shown as it is.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
progress = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


@contextmanager
def steps(first: str) -> Iterator[Callable[[str], None]]:
    """Shows the step under way: on a terminal in place, in a log as a line now and then."""
    next_line_at = time.monotonic() + LOG_INTERVAL_S

    def show(step: str) -> None:
        nonlocal next_line_at
        if progress.is_terminal:
            status.update(Text(step))
        elif time.monotonic() > next_line_at:
            next_line_at = time.monotonic() + LOG_INTERVAL_S
            progress.print(step)

    with progress.status(first) as status:
        yield show


def print_json(value: object) -> None:
    click.echo(json.dumps(value, default=_as_number))


def print_warnings(warnings: Iterable[object]) -> None:
    for warning in warnings:
        progress.print(Text.assemble(("Warning: ", "yellow"), str(warning)))


def print_test(test: Mapping[str, Any]) -> None:
    verdict = Verdict(test["verdict"])
    measures = f"{test['cpu_ms']:>6} ms {test['memory_kib'] / 1024:>7.1f} MiB"
    out.print(
        Text.assemble((f"{verdict:<4}", _style(verdict)), (measures, "dim"), "  ", test["name"])
    )


def finish(result: Mapping[str, Any], as_json: bool) -> NoReturn:
    """Prints a result that has a verdict and a message, and exits as that verdict demands."""
    if result["verdict"] is None:
        if as_json:
            print_json(result)
        else:
            out.print("Handed in. The assignment hides the result for now.")
        sys.exit(DONE)
    verdict, message = Verdict(result["verdict"]), result["message"]
    if as_json:
        print_json(result)
    else:
        score = "" if result.get("score") is None else f", score {result['score']}"
        if score and result.get("max_score") not in (None, 100):
            score += f" of {result['max_score']}"
        out.print(Text.assemble((f"{verdict} ({verdict.label})", _style(verdict)), score))
        if message and verdict is not Verdict.JE:
            out.print(message)
    if verdict is Verdict.JE:
        raise CommandError(message)
    sys.exit(DONE if verdict is Verdict.AC else REJECTED)


def _style(verdict: Verdict) -> str:
    return {Verdict.AC: "bold green", Verdict.JE: "bold yellow"}.get(verdict, "bold red")


def _as_number(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)
