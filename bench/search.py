"""The search for a small failing input, on every bundled solution that is right or wrong."""

import time
from pathlib import Path

from bench.timing import Row
from judge.compiling.program import jury_source
from judge.machine import Machine
from judge.search.report import DEFAULT_SECONDS
from judge.search.searching import Budget, search_failing_input
from problems.bundled import BUNDLED_NAMES, load_bundled
from problems.store import FileStore

LARGEST_SIDE = 5


def searching(machine: Machine, folder: Path) -> list[Row]:
    store = FileStore(folder / "search", durable=False)
    slowest_s, sides, tries = 0.0, [], []
    for name in BUNDLED_NAMES:
        problem = load_bundled(name, store)
        for solution in problem.solutions:
            if solution.expected not in ("accepted", "wrong_answer"):
                continue
            source = jury_source(solution.program, store, machine.languages)
            started_s = time.perf_counter()
            report = search_failing_input(machine, problem, store, source, Budget())
            assert bool(report.detail) == (solution.expected != "accepted"), solution.program.name
            if report.detail:
                slowest_s = max(slowest_s, time.perf_counter() - started_s)
                sides.append(int(report.detail.input.text.split()[0]))
            else:
                tries.append(report.tries)
    return [
        Row(f"Slowest search of {len(sides)} wrong solutions", slowest_s, DEFAULT_SECONDS, "s", 1),
        Row("  largest side found", max(sides), LARGEST_SIDE, "", 1),
        Row(
            f"Most and fewest inputs tried, of {len(tries)} right ones", max(tries), min(tries), ""
        ),
    ]
