from collections.abc import Iterator
from typing import IO

import click
from rich.cells import cell_len, set_cell_size

from adjudge.errors import CommandError
from adjudge.output import json_option, print_json, print_warnings
from web.clics.events import FeedError
from web.clics.replay import read_feed
from web.clics.scoreboard import scoreboard
from web.core.standings.contest_data import View
from web.core.standings.model import MINUTE_MS, Cell, Row, Rules, Scoring
from web.core.standings.scoring import UNTRIED, ranked

MAX_NAME_WIDTH = 32
_NAME_COLUMN = 1


@click.command("standings")
@click.argument("feed", type=click.File("rb"))
@json_option
def command(feed: IO[bytes], as_json: bool) -> None:
    """Rank a contest from its CLICS event feed.

    FEED is a file, or - for standard input. The freeze hides nothing that the feed holds.
    """
    try:
        replay = read_feed(feed)
    except FeedError as error:
        raise CommandError(str(error)) from None
    print_warnings(replay.warnings)
    rules, rows = replay.data.rules, list(replay.data.rows(View()))
    if as_json:
        state = replay.state.model_dump()
        print_json(scoreboard(rules, rows, replay.starts_at, state, has_problems=True))
    else:
        click.echo("\n".join([replay.name, *_aligned(list(_table(rules, rows)))]))


def _table(rules: Rules, rows: list[Row]) -> Iterator[list[str]]:
    is_icpc = rules.scoring is Scoring.ICPC
    headings = ["Solved", "Penalty"] if is_icpc else ["Score"]
    yield ["Rank", "Team", *headings, *(problem.label for problem in rules.problems)]
    for rank, row in ranked(rows):
        totals = [row.solved, row.penalty_minutes] if is_icpc else [f"{row.score.normalize():f}"]
        cells = (_cell_text(cell, is_icpc) for cell in row.cells)
        yield [str(rank), row.team.name, *map(str, totals), *cells]


def _cell_text(cell: Cell, is_icpc: bool) -> str:
    if cell == UNTRIED:
        return "."
    if not is_icpc:
        text = f"{cell.score.normalize():f}"
    elif cell.solved_at_ms is None:
        text = f"{cell.judged + cell.pending}/-"
    else:
        text = f"{cell.judged + cell.pending}/{cell.solved_at_ms // MINUTE_MS}"
    return f"{text}?" if cell.pending else text


def _aligned(table: list[list[str]]) -> Iterator[str]:
    """Rich's own tables take seconds over a few thousand rows."""
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    name_width = min(widths[_NAME_COLUMN], MAX_NAME_WIDTH)
    for line in table:
        texts = [text.rjust(width) for text, width in zip(line, widths, strict=True)]
        texts[_NAME_COLUMN] = set_cell_size(line[_NAME_COLUMN], name_width)
        yield "  ".join(texts)
