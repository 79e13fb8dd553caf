import csv
from pathlib import Path

import pytest

from tests.web.clics.feeds import setting, text_of, tried

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
NWERC = DATA / "nwerc2017-feed.ndjson"


@pytest.mark.skipif(not NWERC.exists(), reason="NWERC 2017's feed is not in ../shared/data.")
def test_nwerc_2017_gets_its_official_result(adjudge):
    with (DATA / "nwerc2017-standings.csv").open() as file:
        official = {team: tuple(map(int, rest)) for team, *rest in list(csv.reader(file))[1:]}
    rows = adjudge("standings", NWERC, "--json").json["rows"]
    assert len(official) == len(rows) == 120
    assert official == {
        row["team_id"]: (row["rank"], row["score"]["num_solved"], row["score"]["total_time"])
        for row in rows
    }


def test_the_table_for_people(adjudge):
    attempts = [tried("y", "a", 5, "WA"), tried("y", "a", 9, "AC"), tried("x", "b", 7, None)]
    done = adjudge("standings", "-", typed=text_of(setting(), *attempts))
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "Old cup",
            "Rank  Team  Solved  Penalty    a     b",
            "   1  y          1       29  2/9     .",
            "   2  x          0        0    .  1/-?",
        ],
    )
    assert "count as pending: 1." in done.stderr


def test_a_broken_feed_is_unusable_input(adjudge):
    done = adjudge("standings", "-", "--json", typed=text_of(setting()) + "{oops}\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Line 9: the JSON is broken at column 2." in done.stderr
