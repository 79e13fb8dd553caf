"""Sites that differ only in frozen verdicts answer a visitor and a rival alike, on every route."""

import re
from itertools import product

from tests.clock import stop_clock
from tests.web.core.standings.subtasked import add_subtasked_problem, scored
from web.clics.event_log import COLLECTIONS
from web.contests.tables import Practice
from web.core.site import Site
from web.core.standings.model import Scoring
from web.submissions.tables import Judging
from web.tables import metadata

# The two verdicts of each frozen pair: DOMjudge/domjudge, pull request 582.
WORLDS = [("CE", "AC"), ("AC", "WA"), ("WA", "WA")]
SCORES = {"AC": (30, 70), "WA": (30, 0), "CE": (0, 0)}
CONTESTS, PROBLEMS, PEOPLE = ["cup", "olympiad"], ["sum", "parts"], ["ada", "eve"]
QUERIES = {
    "/board/": ["unfrozen=1", "frozen=0&at=50"],
    "/submissions$": ["verdict=AC", "user=ada"],
}


def every_address(app, numbers):
    for rule in app.url_map.iter_rules():
        if "GET" not in rule.methods:
            continue
        parts = re.split(r"<(.*?)>", rule.rule)
        choices = [
            _values(rule.rule, part, numbers) if place % 2 else [part]
            for place, part in enumerate(parts)
        ]
        queries = [each for key in QUERIES if re.search(key, rule.rule) for each in QUERIES[key]]
        for path in map("".join, product(*choices)):
            yield from (f"{path}?stream=false&public=false&{query}" for query in ["", *queries])


def _values(rule, argument, numbers):
    if argument.startswith("any("):
        return argument[4 : argument.index(")")].split(",")
    if argument.endswith("submission_id"):
        return [str(each) for each in numbers]
    if argument.startswith("int:"):
        return ["1"]
    known = {
        "slug": CONTESTS if "/contests/" in rule else PROBLEMS if "/problems/" in rule else ["cup"],
        "problem": PROBLEMS,
        "username": PEOPLE,
        "collection": COLLECTIONS,
        "object_id": [f"{numbers[-1]}.1"],
    }
    return known.get(argument, ["ada"])


def answer(person, address):
    if address.startswith("/api/v1/"):
        response = person.api(address.removeprefix("/api/v1/"))
    else:
        response = person.get(address, buffered=True)
    headers = {
        name: value for name, value in response.headers if name not in ("Date", "Set-Cookie")
    }
    # A form's token is signed with the second in which it was made, and its key is random.
    body = re.sub(rb'name="(csrf_token|form_key)" value="[^"]+"', b"", response.data)
    return response.status_code, headers, body


def copy_of_database(web):
    with web.site.engine.connect() as connection:
        tables = metadata.sorted_tables
        return [(table, connection.execute(table.select()).mappings().all()) for table in tables]


def restart_from(web, copy, monkeypatch):
    web.empty()
    with web.site.engine.begin() as connection:
        for table, rows in copy:
            if rows:
                connection.execute(table.insert(), [dict(row) for row in rows])
    monkeypatch.setitem(web.app.extensions, "adjudge", Site(web.site.settings))


def test_frozen_verdicts_change_no_answer(web, ada, staff, host, monkeypatch):
    stop_clock()
    add_subtasked_problem(web)
    eve, frozen = web.person("eve"), {}
    # The problems stay in practice, so that their own pages and statistics are public too.
    common = {"freeze": 30, "practice": Practice.ALWAYS}
    contests = {
        "sum": host(**common).join(ada, eve),
        "parts": host("olympiad", scoring=Scoring.IOI, problems=["parts"], **common).join(ada, eve),
    }
    for problem, contest in contests.items():
        contest.submit(ada, "WA", 10, problem)
    for problem, contest in contests.items():
        frozen |= {contest.submit(ada, None, 30 + 5 * n, problem): n for n in range(2)}
    own = contests["sum"].submit(eve, minute=40)
    addresses = sorted(set(every_address(web.app, [own, max(frozen)])))
    copy = copy_of_database(web)

    def answers_after(verdicts):
        restart_from(web, copy, monkeypatch)
        tag = web.visitor.get("/contests/cup/board/rows").json["tag"]
        feed = web.visitor.api("contests/cup/event-feed?stream=false").text
        token = re.findall(r'"token":"(.*?)"', feed)[-1]
        submission_of = {each.id: each.submission_id for each in web.rows(Judging)}
        while job := web.worker.claim():
            number = submission_of[job["judging_id"]]
            verdict = "AC" if number == own else verdicts[frozen[number]]
            assert web.worker.report(job, verdict, **scored(*SCORES[verdict])) == 204
        updates = [
            f"/contests/cup/board/rows?since={tag}",
            f"/api/v1/contests/cup/event-feed?stream=false&since_token={token}",
        ]
        public = {
            (name, address): answer(person, address)
            for name, person in (("visitor", web.visitor), ("rival", eve))
            for address in [*updates, *addresses]
        }
        (row, _) = web.visitor.api("contests/cup/scoreboard").json["rows"]
        assert (row["problems"][0]["num_judged"], row["problems"][0]["num_pending"]) == (1, 2)
        truth = staff.api("contests/cup/scoreboard").text
        web.app.extensions["adjudge"].engine.dispose()
        return public, truth

    (first, *others), truths = zip(*map(answers_after, WORLDS), strict=True)
    assert len(set(truths)) == len(WORLDS)
    for other in others:
        assert [asked for asked in first if first[asked] != other[asked]] == []
    statuses = [status for status, _, _ in first.values()]
    assert max(statuses) < 500
    assert statuses.count(200) > 150
