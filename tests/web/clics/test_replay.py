import json
import random
from decimal import Decimal

import pytest

from tests.web.clics.feeds import (
    contest,
    deletion,
    event,
    flat,
    judgement,
    replay_of,
    setting,
    standings_of,
    text_of,
    tried,
)
from web.clics import events
from web.clics.events import FeedError
from web.clics.times import read_relative, relative
from web.core.standings.contest_data import View

PLAIN = flat(
    [
        setting(teams=["x", "Zoë"]),
        tried("x", "a", 10, "WA"),
        tried("x", "a", 11, "CE"),
        tried("x", "a", 30, "AC"),
        tried("Zoë", "a", 40, "AC"),
    ]
)
PLAIN_STANDINGS = [(1, "Zoë", 1, 40), (2, "x", 1, 50)]


def in_older_form(listed):
    return [
        {"type": each["type"].replace("contest", "contests"), "id": f"e{n}", "op": "create"}
        | {"data": each["data"]}
        for n, each in enumerate(listed)
    ]


def in_form_of_2021(listed):
    return [
        {"contest_id": "old", "data": each["data"]}
        | ({} if each["type"] == "contest" else {"endpoint": each["type"], "id": each["id"]})
        for each in listed
    ]


def simplified(listed):
    text = text_of(listed).replace('"judgement_type_id"', '"simplified_judgement_type_id"')
    return text.replace('"WA"', '"RE"')


def at(minute):
    return f"2025-03-01T10:{minute:02}:00+01"


def as_collections(listed):
    kinds = {each["type"] for each in listed} - {"contest"}
    return [listed[0]] + [
        {"type": kind, "data": [each["data"] for each in listed if each["type"] == kind]}
        for kind in sorted(kinds)
    ]


@pytest.mark.parametrize(
    "feed",
    [
        text_of(PLAIN),
        text_of(PLAIN).rstrip(),
        text_of(PLAIN).replace("\n", "\r\n\r\n \n"),
        text_of(PLAIN).encode("utf-8-sig"),
        text_of(PLAIN).encode("utf-16"),
        text_of(PLAIN[::-1]),
        text_of(PLAIN, PLAIN),
        text_of(in_older_form(PLAIN)),
        text_of(in_form_of_2021(PLAIN)),
        simplified(PLAIN),
        text_of(as_collections(PLAIN)),
        text_of(PLAIN, {"type": "runs", "data": 7}, event("novelties", "1")),
        text_of([each for each in PLAIN if each["type"] != "judgement-types"]),
    ],
    ids=lambda _: "",
)
def test_every_form_of_one_feed_gives_the_same_standings(feed):
    assert standings_of(feed) == PLAIN_STANDINGS
    assert replay_of(feed).warnings == []


@pytest.mark.parametrize(
    ("change", "of_x"),
    [
        (contest(penalty_time=5), (1, 35)),
        (contest(penalty_time=0), (1, 30)),
        (contest(penalty_time="0:07:00"), (1, 37)),
        (contest(penalty_time=None), (1, 50)),
        (contest(duration="0:30:00"), (0, 0)),
        (contest(duration="0:30:00.001"), (1, 50)),
        (event("judgement-types", "CE", solved=False, penalty=True), (1, 70)),
        (event("judgement-types", "WA", solved=False, penalty=False), (1, 30)),
        (event("judgement-types", "WA", solved=True), (1, 10)),
        (deletion("submissions", "x-10"), (1, 30)),
        ({"type": "submissions", "id": "x-10"}, (1, 30)),
        ({"type": "submissions", "id": "9", "op": "delete", "data": {"id": "x-10"}}, (1, 30)),
        (deletion("judgements", "x-30"), (0, 0)),
        (deletion("problems", "a"), (0, 0)),
        ({"type": "judgements", "id": None, "data": []}, (0, 0)),
        (judgement("x-10", "x-10", "AC"), (1, 10)),
        (judgement("again", "x-10", "AC"), (1, 10)),
        (judgement("again", "x-10", None), (1, 50)),
        (judgement("again", "x-10", "AC", valid=False), (1, 50)),
        (judgement("again", "x-10", "AC", current=False), (1, 50)),
        (judgement("again", "x-10", "JE"), (1, 30)),
        ([judgement("again", "x-10", "AC"), judgement("x-10", "x-10", "WA")], (1, 10)),
        ([judgement("again", "x-10", "AC"), deletion("judgements", "again")], (1, 50)),
        (
            [
                judgement("third", "x-10", "AC", start_contest_time="2:00:00"),
                judgement("second", "x-10", "WA", start_contest_time="1:00:00"),
            ],
            (1, 10),
        ),
        (
            [
                judgement("third", "x-10", "AC", start_time=at(50)),
                judgement("second", "x-10", "WA", start_time=at(40)),
            ],
            (1, 10),
        ),
        (judgement("x-11", "x-11", "CE", simplified_judgement_type_id="RE"), (1, 50)),
        (judgement("x-11", "x-11", "TWA"), (1, 70)),
        ([judgement("x-30", "x-30", "AC", current=False), judgement("j", "x-30", None)], (0, 0)),
        ({"contest_id": "old", "endpoint": "submissions", "id": "x-10"}, (1, 30)),
        (tried("x", "b", "-0:00:00.001", "AC"), (1, 50)),
        (tried("x", "b", "0:00:00", "AC"), (2, 50)),
        (tried("x", "b", "4:59:59.999", "AC"), (2, 349)),
        (tried("x", "b", "5:00:00.000", "AC"), (1, 50)),
    ],
)
def test_a_later_event_changes_the_result(change, of_x):
    feed = text_of(PLAIN, change)
    assert [row[2:] for row in standings_of(feed) if row[1] == "x"] == [of_x]


@pytest.mark.parametrize(
    ("change", "names"),
    [
        (event("teams", "x", name="x", hidden=True), ["Zoë"]),
        (event("teams", "x", name="x", group_ids=["jury"]), ["Zoë"]),
        (event("teams", "x", name="x", group_ids=["jury", "north"]), ["Zoë", "x"]),
        (event("teams", "x", name="x", display_name="The\n\x1bX", hidden=None), ["Zoë", "The X"]),
        (event("teams", "x", name="x", group_id="jury"), ["Zoë"]),
        (event("teams", 7), ["Zoë", "x", "7"]),
        (deletion("teams", "x"), ["Zoë"]),
    ],
)
def test_who_is_on_the_board(change, names):
    feed = text_of(PLAIN, event("groups", "jury", hidden=True), event("groups", "north"), change)
    assert [row[1] for row in standings_of(feed)] == names
    assert replay_of(feed).warnings == []


def test_a_scored_contest_takes_each_problems_best_score():
    feed = text_of(
        setting(scoreboard_type="score"),
        event("problems", "a", max_score=100),
        tried("x", "a", 5, "AC", score=40.1),
        tried("x", "a", 6, "WA", score=10),
        tried("x", "b", 7, "AC", score=0.2),
        tried("y", "a", 8, "AC"),
    )
    rows = {row.team.id: row for row in replay_of(feed).data.rows(View())}
    assert (rows["x"].score, rows["y"].score) == (Decimal("40.3"), 100)
    assert rows["x"].cells[0].solved_at_ms is None


def test_what_is_missing_from_a_feed_is_said():
    more = [tried("nobody", "a", 1, "AC"), tried("x", "z", 2, None), tried("x", "b", 3, None)]
    replay = replay_of(text_of(PLAIN, *more, judgement("j", "lost", "AC")))
    assert [each.split(": ")[1].split(".")[0] for each in replay.warnings] == [
        "1, the first on line 17",
        "1, the first on line 19",
        "1, the first on line 21",
        "1",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"type": "teams", "da', "cut short"),
        (b"<contest>\n", "broken at column 1"),
        (b"[" * 100_000 + b"\n", "JSON is broken"),
        (b"[1]\n", "not an event"),
        (b'{"type": "teams", "name": "x"}\n', "no “data”"),
        (b'{"type": "teams", "data": 7}\n', "must be an object"),
        (b'{"type": "teams", "op": "drop", "data": {}}\n', "create, update or delete"),
        (text_of(event("teams", "z", name="Zoë")).encode("latin-1"), "not UTF-8"),
        (text_of(tried("x", "a", "ten", None)), '“contest_time” is "ten", but it must be a time'),
        (text_of(event("submissions", "1", team_id="x")), "has no “problem_id”"),
        (text_of(judgement("j", "x-10", "Meh")), "no judgement type “Meh”"),
        (text_of(judgement("j", "x-10", "AC", score=float("nan"))), "finite"),
        (text_of(contest(penalty_time=-1)), "“penalty_time” is -1"),
        (text_of(contest(start_time="2025-03-01T10:00:00")), "timezone"),
        (text_of(contest(penalty_time="0:00:30")), "only whole minutes"),
        (text_of(contest(scoreboard_type="golf")), "'pass-fail' or 'score'"),
        (text_of(contest(id="another")), "another contest"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_a_broken_line_is_named(line, cause):
    line = line if isinstance(line, bytes) else line.encode()
    with pytest.raises(FeedError, match=r"^Line 18: ") as refusal:
        replay_of(f"{text_of(PLAIN)}\n".encode() + line)
    assert cause in str(refusal.value)


def test_a_feed_needs_its_contest_and_lines_of_a_bounded_length(monkeypatch):
    for feed in ("", text_of(PLAIN[1:])):
        with pytest.raises(FeedError, match="no “contest” event"):
            replay_of(feed)
    monkeypatch.setattr(events, "MAX_LINE_LENGTH", 100)
    with pytest.raises(FeedError, match="Line 1: it is longer"):
        replay_of(text_of(PLAIN))


def test_any_value_in_any_place_is_read_or_refused():
    chance = random.Random(5)
    values = [None, True, -1, 1e400, 10**40, "", "\ud83d", "9" * 5000, "1:00:00", [], [[]], {}]
    scored = [contest(scoreboard_type="score"), event("state", started="2025-03-01T09:00:00Z")]
    extras = ["max_score", "score", "subtasks", "group_ids", "op", "scoreboard_freeze_duration"]
    refused = 0
    for _ in range(300):
        listed = json.loads(json.dumps(PLAIN + scored[: chance.randrange(3)]))
        chosen = chance.choice(listed)
        holder = chance.choice([chosen, chosen["data"], chosen["data"]])
        holder[chance.choice([*holder, *extras])] = chance.choice(values)
        try:
            standings_of("\n".join(map(json.dumps, listed)))
        except FeedError:
            refused += 1
    assert 50 < refused < 250


def test_relative_times_are_read_as_they_are_written():
    assert relative(-3_723_004) == "-1:02:03.004"
    assert read_relative("100:00:01.5") == 360_001_500
    chance = random.Random(1)
    for ms in (chance.randint(-(10**9), 10**9) for _ in range(200)):
        assert read_relative(relative(ms)) == ms


def test_the_main_scoreboards_group_decides_who_is_ranked():
    feed = text_of(
        PLAIN,
        contest(main_scoreboard_group_id="all", penalty_time="0:20:00"),
        [event("groups", each, name=each.title()) for each in ("all", "north", "jury")],
        event("teams", "x", name="x", group_ids=["all", "north"]),
        event("teams", "Zoë", name="Zoë", group_ids=["jury"]),
        event("teams", "of no group"),
    )
    assert standings_of(feed) == [(1, "x", 1, 50)]
    assert replay_of(feed).data.teams["x"].group == "North"
    assert replay_of(feed).warnings == []
    with pytest.raises(FeedError, match="No team is in the group “all”"):
        replay_of(text_of(PLAIN, contest(main_scoreboard_group_id="all")))


@pytest.mark.parametrize(("start", "end", "penalty"), [(15, 25, 40), (20, 35, 40), (25, None, 45)])
@pytest.mark.parametrize("is_sent_again", [False, True])
def test_a_removed_interval_stops_the_clock(start, end, penalty, is_sent_again):
    interval = {"start": at(start), "end": end and at(end)}
    minute = penalty - 20 if is_sent_again else 30
    solve = {"team_id": "x", "problem_id": "a", "time": at(30), "contest_time": f"0:{minute}:00"}
    state = {"type": "state", "data": {"removed_intervals": [interval]}}
    feed = text_of(PLAIN, state, event("submissions", "x-30", **solve))
    assert [row[3] for row in standings_of(feed) if row[1] == "x"] == [penalty]
    assert "removed_intervals" not in replay_of(feed).state.model_dump()


def test_rules_that_we_do_not_follow_are_named():
    groups = [event("groups", "x", sortorder=0), event("groups", "Zoë", sortorder=1)]
    teams = [event("teams", each, group_ids=[each]) for each in ("x", "Zoë")]
    [warning] = replay_of(text_of(PLAIN, groups, teams)).warnings
    assert "2 separate boards" in warning
    [warning] = replay_of(text_of(PLAIN, contest(scoreboard_type="score"))).warnings
    assert "equal scores share a rank" in warning
    [warning] = replay_of(text_of(setting(teams=""), event("team", "x"))).warnings
    assert "no “teams” events" in warning
