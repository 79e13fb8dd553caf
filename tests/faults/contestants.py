"""People who keep submitting to a contest whatever happens, and know what they deserve."""

import threading
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import uuid4

import urllib3

from tests.servers import wait_until
from tests.web.forms import zipped

PROBLEM, CONTEST = "sums", "storm"
_READ = "import sys, time\na, b = map(int, input().split())\n"
_IN_C = "#include <stdio.h>\nint main() { int a, b; "
SOLUTIONS = [
    ("AC", "python3", _READ + "print(a + b)\n"),
    ("WA", "python3", _READ + "print(a + b + (a == 2))\n"),
    ("RTE", "python3", _READ + "print((a + b) * (a - 1) // (a - 1))\n"),
    ("AC", "c", _IN_C + 'scanf("%d%d", &a, &b); printf("%d", a + b); }\n'),
    ("CE", "c", _IN_C + "return nothing; }\n"),
]
SLOW = ("AC", "python3", _READ + "time.sleep(0.5)\nprint(a + b)\n")


class Sent(NamedTuple):
    number: int
    username: str
    verdict: str


class Contestants:
    def __init__(self, cluster, chance, count):
        self.site, self._chance = cluster.site, chance
        self.sent = []
        self._http = urllib3.PoolManager(maxsize=4, timeout=60, retries=False)
        self._unseen = 0  # Those before it in `sent` have been seen to finish.
        salt = uuid4().int % 10**6  # The tests are this run's own, since it damages them.
        self.tests = {f"{a}.in": f"{a} {salt}\n" for a in range(3)}
        self.tests |= {f"{a}.out": f"{a + salt}\n" for a in range(3)}
        package = cluster.folder / f"{PROBLEM}.zip"
        package.write_bytes(zipped(self.tests))
        cluster.bring(package)
        now = datetime.now(UTC)
        times = {"start": now.isoformat(), "end": (now + timedelta(days=1)).isoformat()}
        contest = {"slug": CONTEST, "name": "Storm", "rules": "icpc", "problems": [PROBLEM]}
        self.site.call("contests", contest | times)
        self.tokens = {f"user{n}": self.site.add_user(f"user{n}") for n in range(count)}
        for token in self.tokens.values():
            self.site.call(f"contests/{CONTEST}/participants", {}, token)

    def submit(self, solution=None, retries=True):
        """Sends it again, with the same key, until the site acknowledges it."""
        verdict, language, source = solution or self._chance.choice(SOLUTIONS)
        username, key = self._chance.choice(list(self.tokens)), uuid4().hex
        source += f"{'//' if language == 'c' else '#'} {key}\n"
        body = {"problem": PROBLEM, "contest": CONTEST, "language": language, "source": source}
        if retries:
            answer = self._ask("POST", "submissions", self.tokens[username], body, key)
        else:
            answer = self.site.call("submissions", body, self.tokens[username])
        self.sent.append(Sent(answer["id"], username, verdict))
        return answer["id"]

    def keep_submitting(self, stop: threading.Event, count, pause_s):
        while len(self.sent) < count and not stop.wait(pause_s):
            self.submit()

    def result(self, number):
        return self._ask("GET", f"submissions/{number}", self.site.admin_token)

    def await_verdicts(self):
        """Of all that has been acknowledged so far."""
        waiting, self._unseen = self.sent[self._unseen :], len(self.sent)
        for each in waiting:
            wait_until(lambda n=each.number: self._is_done(n), f"submission {each.number}")

    def board(self):
        return self._ask("GET", f"contests/{CONTEST}/scoreboard", self.site.admin_token)["rows"]

    def deserved_cells(self):
        """For each person, whether they solved it and how many attempts count."""
        solved, attempts = set(), Counter()
        for _, username, verdict in sorted(self.sent):
            attempts[username] += username not in solved
            if verdict == "AC":
                solved.add(username)
        return {username: (username in solved, attempts[username]) for username in self.tokens}

    def _is_done(self, number):
        return self.result(number)["state"] == "done"

    def _ask(self, method, path, token, body=None, key=""):
        headers = {"Authorization": f"Bearer {token}"} | ({"Idempotency-Key": key} if key else {})

        def attempt():
            url = f"{self.site.url}/api/v1/{path}"
            response = self._http.request(method, url, json=body, headers=headers)
            assert response.status in (200, 202, 503), response.data
            return response.json() if response.status != 503 else time.sleep(0.2)

        return wait_until(attempt, f"an answer to {path}", ignoring=urllib3.exceptions.HTTPError)
