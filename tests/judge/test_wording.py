from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from judge.wording import counted, exact_time, span, utc_time


def test_counts_take_their_plural():
    assert [counted(n, "test") for n in (0, 1, 1200)] == ["0 tests", "1 test", "1,200 tests"]
    assert counted(2, "entry", "entries") == "2 entries"


def test_a_span_leaves_out_empty_units():
    assert span(timedelta(days=2, minutes=5, seconds=9)) == "2 days 5 min"
    assert span(timedelta(seconds=9)) == "9 sec"


def test_times_name_their_zone():
    warsaw = ZoneInfo("Europe/Warsaw")
    instant = datetime(2030, 12, 30, 23, 30, tzinfo=UTC)  # In the first week of 2031.
    assert utc_time(instant.astimezone(warsaw)) == "2030-12-30 23:30 UTC"
    assert exact_time(instant, warsaw) == "Tue 31 Dec 2030, 00:30:00 CET"
