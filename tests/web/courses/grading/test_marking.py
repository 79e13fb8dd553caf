from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from web.catalog.groups import GroupScore
from web.courses.assignments.deadlines import Deadline, deadline_of, moved
from web.courses.grading.marking import Status, total, transcript
from web.courses.grading.rules import Attempt, Counting, Credit, ProblemRules, Rules, StudentWork

NEW_YORK = ZoneInfo("America/New_York")
DAY, HOUR, INSTANT = timedelta(days=1), timedelta(hours=1), timedelta(microseconds=1)
LONG_AFTER = datetime(2030, 1, 1, tzinfo=UTC)
seeded = settings(max_examples=40)


def local(text, zone=NEW_YORK):
    return datetime.fromisoformat(text).replace(tzinfo=zone).astimezone(UTC)


DUE = local("2026-10-05 20:00")


def week(number=1, points=100, credit=Credit.TEST, weights=None, **changes):
    due = DUE + 7 * DAY * (number - 1)
    problem = ProblemRules(number, Decimal(points), credit, weights)
    return Rules(number, (problem,), due, due + 20 * DAY, Decimal(10))._replace(**changes)


def attempt(passed, late=-HOUR, number=1, of=100):
    scores = None if passed is None else (GroupScore("", Decimal(passed), Decimal(of)),)
    return Attempt(week(number).due_at + late, 0, number, scores, passed == of)


def mark(*attempts, rules=None, grace=0, now=LONG_AFTER, **work):
    return transcript(
        [rules or week()], {1: StudentWork(attempts, **work)}, grace, NEW_YORK, now
    ).marks[1]


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2026-10-31 20:00", "2026-11-01 19:30", 1),  # 24.5 hours, as the clocks go back.
        ("2026-10-31 20:00", "2026-11-01 20:00", 1),
        ("2026-10-31 20:00", "2026-11-01 20:00:01", 2),
        ("2026-03-07 20:00", "2026-03-08 20:30", 2),  # 23.5 hours, as they go forward.
        ("2026-03-07 02:30", "2026-03-08 03:30", 1),  # That day has no 02:30.
        ("2026-10-31 01:30", "2026-11-01 01:45", 1),  # That day's second 01:30 is still to come.
        ("2026-10-31 20:00", "2026-10-31 20:00", 0),
        ("2026-10-31 20:00", "2026-10-31 20:00:00.000001", 1),
    ],
)
def test_a_late_day_is_a_calendar_day(due, submitted, days):
    assert Deadline(local(due), LONG_AFTER, NEW_YORK).late_days(local(submitted)) == days


@seeded
@given(
    st.sampled_from(["America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "America/Havana"]),
    st.datetimes(datetime(2011, 1, 1), datetime(2012, 6, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.timedeltas(INSTANT, 400 * DAY),
)
def test_late_days_are_those_counted_one_by_one(zone, due, late):
    deadline = Deadline(due, LONG_AFTER, ZoneInfo(zone))
    days = next(day for day in range(500) if due + late <= deadline.end_of_late_day(day))
    assert deadline.late_days(due + late) == days


def test_an_extension_moves_the_close_as_far_on_the_wall_clock():
    due, closes = local("2026-10-27 20:00"), local("2026-10-29 20:00")
    extended = deadline_of(due, closes, local("2026-10-31 12:00"), NEW_YORK)
    assert extended[:2] == (local("2026-10-31 12:00"), local("2026-11-02 12:00"))
    assert deadline_of(due, closes, due - DAY, NEW_YORK) == Deadline(due, closes, NEW_YORK)


@pytest.mark.parametrize(
    ("attempts", "grace", "points", "spent"),
    [
        ([(80, 2 * DAY)], 0, "64", 0),
        ([(80, 2 * DAY)], 1, "72", 1),
        ([(80, 2 * DAY)], 5, "80", 2),
        ([(80, 15 * DAY)], 0, "0", 0),
        ([(85, -HOUR), (100, 2 * DAY)], 0, "85", 0),
        ([(85, -HOUR), (100, DAY)], 0, "90", 0),
        ([(85, -HOUR), (50, DAY)], 2, "85", 0),
        ([(85, -HOUR), (85, DAY)], 2, "85", 0),
        ([(0, DAY)], 2, "0", 0),
        ([(10, -HOUR), (100, 20 * DAY + INSTANT)], 30, "10", 0),
    ],
)
def test_the_best_attempt_after_penalties_counts_and_spends_grace(attempts, grace, points, spent):
    found = mark(*(attempt(*each) for each in attempts), grace=grace)
    assert (found.points, found.grace_days_spent) == (Decimal(points), spent)


def test_the_last_attempt_counts_if_the_rules_say_so():
    found = mark(attempt(100), attempt(50, DAY), rules=week(counting=Counting.LAST))
    assert found.points == 45


def test_grace_days_go_in_order_of_due_time_up_to_each_cap():
    weeks = [week(3), week(1, max_grace_days=1), week(2)]
    works = {n: StudentWork((attempt(100, 2 * DAY, n),)) for n in (1, 2, 3)}
    found = transcript(weeks, works, 4, NEW_YORK, LONG_AFTER)
    spending = [(found.marks[n].points, found.marks[n].grace_days_spent) for n in (1, 2, 3)]
    assert (spending, found.grace_days_left) == ([(90, 1), (100, 2), (90, 1)], 0)


def test_one_late_day_is_spent_once_for_all_of_an_assignments_problems():
    rules = week(problems=(ProblemRules(1, Decimal(30)), ProblemRules(2, Decimal(70))))
    found = mark(attempt(100, DAY), attempt(50, DAY)._replace(assigned_id=2), rules=rules, grace=3)
    assert (found.points, found.grace_days_spent) == (65, 1)


def test_an_extension_or_an_excusal_spends_nothing():
    extended = mark(attempt(100, 2 * DAY), grace=2, extended_to=DUE + 2 * DAY)
    excused = mark(attempt(100, 2 * DAY), grace=2, is_excused=True)
    assert (extended.points, extended.grace_days_spent) == (100, 0)
    assert (excused.points, excused.grace_days_spent) == (None, 0)
    assert total([extended, excused]) == (100, 100)


def test_nothing_handed_in_is_zero_only_after_the_close():
    assert mark(now=DUE + 20 * DAY)[:2] == (Status.NOT_SUBMITTED, None)
    assert mark(now=DUE + 20 * DAY + INSTANT)[:2] == (Status.MISSING, 0)


def test_an_adjustment_comes_after_the_penalty_and_stops_at_zero():
    assert mark(attempt(100, DAY), adjustment=Decimal("12.5")).points == Decimal("102.5")
    assert mark(attempt(10), adjustment=Decimal(-50)).points == 0
    assert mark(adjustment=Decimal(7), now=DUE).points == 7


def test_points_are_rounded_once_and_half_up():
    assert mark(attempt(1, of=8), rules=week(points=1)).points == Decimal("0.13")
    assert mark(attempt(2, DAY, of=3), rules=week(points=1)).points == Decimal("0.60")


@pytest.mark.parametrize(
    ("credit", "weights", "points"),
    [
        (Credit.TEST, None, "50"),
        (Credit.GROUP, None, "25"),
        (Credit.PROBLEM, None, "0"),
        (Credit.TEST, {"easy": 30, "hard": 70}, "53.33"),
        (Credit.GROUP, {"easy": 30, "hard": 70, "removed": 900}, "30"),
        (Credit.TEST, {"easy": 30}, None),  # A group with no weight is never guessed.
    ],
)
def test_partial_credit(credit, weights, points):
    scores = (
        GroupScore("easy", Decimal(1), Decimal(1)),
        GroupScore("hard", Decimal(1), Decimal(3)),
    )
    found = mark(attempt(0)._replace(scores=scores), rules=week(credit=credit, weights=weights))
    assert found.points == (points and Decimal(points))


def test_a_mark_is_pending_only_while_an_unjudged_attempt_could_change_it():
    assert mark(attempt(None)).status is Status.PENDING
    assert mark(attempt(80), attempt(None, DAY)).status is Status.PENDING
    assert mark(attempt(95), attempt(None, DAY)).points == 95


@st.composite
def terms(draw):
    weeks, works = [], {}
    for number in (1, 2, 3):
        weeks.append(
            week(
                number,
                points=draw(st.decimals(0, 100, places=2)),
                penalty_percent=draw(st.decimals(0, 60, places=2)),
                max_grace_days=draw(st.none() | st.integers(0, 2)),
                counting=draw(st.sampled_from(Counting)),
                has_secret_tests=draw(st.booleans()),
                closes_at=week(number).due_at + 4 * DAY,
            )
        )
        tries = draw(st.lists(st.tuples(st.integers(0, 7), st.integers(-30, 110)), max_size=4))
        attempts = [attempt(passed, hours * HOUR, number, of=7) for passed, hours in tries]
        works[number] = StudentWork(tuple(each._replace(id=n) for n, each in enumerate(attempts)))
    return weeks, works, draw(st.integers(0, 5))


def points_of(weeks, works, grace):
    marks = transcript(weeks, works, grace, NEW_YORK, LONG_AFTER).marks
    return [marks[number].points for number in (1, 2, 3)]


def by_hand(weeks, works, grace):
    """The rules as the manual gives them. No clocks change in these weeks."""
    for rules in weeks:
        usable = min(grace, 99 if rules.max_grace_days is None else rules.max_grace_days)
        values = []
        for each in sorted(works[rules.id].attempts):
            days = max(0, -((rules.due_at - each.at) // DAY))
            kept = max(0, 100 - rules.penalty_percent * max(0, days - usable))
            exact = rules.points * each.scores[0].earned * kept / 700
            if each.at <= rules.closes_at:
                values.append((exact.quantize(Decimal("0.01"), ROUND_HALF_UP), -days))
        values = values or [(0, 0)]
        points, days = max(values) if rules.counting is Counting.BEST else values[-1]
        grace -= min(usable, -values[-1][1] if rules.has_secret_tests else -days if points else 0)
        yield points


@seeded
@given(terms(), st.randoms())
def test_marks_equal_those_worked_out_by_hand_in_any_order(term, random):
    weeks, works, grace = term
    shuffled = {
        n: StudentWork(tuple(random.sample(w.attempts, len(w.attempts)))) for n, w in works.items()
    }
    assert points_of(weeks[::-1], shuffled, grace) == list(by_hand(weeks, works, grace))


@seeded
@given(terms())
def test_grace_days_add_up_and_come_before_any_penalty(term):
    weeks, works, grace = term
    found = transcript(weeks, works, grace, NEW_YORK, LONG_AFTER)
    assert (
        0 <= found.grace_days_left == grace - sum(m.grace_days_spent for m in found.marks.values())
    )
    for each in found.marks.values():
        assert 0 <= each.points <= each.possible
        if each.points and any(
            problem.counted.penalty_percent for problem in each.problems.values()
        ):
            assert each.grace_days_spent == each.grace_days_usable


@seeded
@given(terms(), st.integers(1, 3), st.integers(0, 3), st.booleans())
def test_a_mark_that_is_not_pending_stands_whatever_the_verdict(term, number, index, is_ce):
    weeks, works, grace = term
    attempts = list(works[number].attempts)
    if attempts:
        chosen = attempts.pop(index % len(attempts))
        unjudged = works | {number: StudentWork((*attempts, chosen._replace(scores=None)))}
        judged = works | {number: StudentWork(tuple(attempts))} if is_ce else works
        before, after = points_of(weeks, unjudged, grace), points_of(weeks, judged, grace)
        assert all(early in (None, late) for early, late in zip(before, after, strict=True))


@seeded
@given(terms(), st.integers(1, 72))
def test_an_extension_never_lowers_the_best_attempt(term, hours):
    weeks, works, grace = term
    weeks[0] = weeks[0]._replace(counting=Counting.BEST)
    extended = works | {1: works[1]._replace(extended_to=moved(DUE, hours * HOUR, NEW_YORK))}
    assert points_of(weeks, extended, grace)[0] >= points_of(weeks, works, grace)[0]


@seeded
@given(terms(), st.integers(0, 7))
def test_grace_days_tell_nothing_of_tests_that_are_never_shown(term, passed):
    weeks, works, grace = term
    weeks[0] = weeks[0]._replace(has_secret_tests=True)
    scores = attempt(passed, of=7).scores
    other = works | {
        1: StudentWork(tuple(each._replace(scores=scores) for each in works[1].attempts))
    }
    assert points_of(weeks, other, grace)[1:] == points_of(weeks, works, grace)[1:]
