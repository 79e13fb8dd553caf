"""Checking the largest saveordestroy output."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from bench.timing import Row, median_ms
from checkers.registry import find_checker
from judge.machine import Machine
from problems.bundled import bundled_path

_PACKAGE = bundled_path("saveordestroy")
# A child's ru_maxrss would include our own peak, so the command reports its own.
_CHECK_AND_TELL_PEAK = """
import atexit, adjudge.cli
atexit.register(lambda: print(open("/proc/self/status").read()))
adjudge.cli.main()
"""


def checking_swaps(_machine: Machine, folder: Path) -> list[Row]:
    def run(argv: list[str | Path], stdin: bytes = b"") -> bytes:
        return subprocess.check_output(argv, input=stdin, cwd=folder)

    run(["gcc", "-O2", "-o", "checker", Path(__file__).with_name("swaps_checker.c")])
    run(["g++", "-O2", "-o", "solver", _PACKAGE / "submissions/accepted/cycle_per_row.cpp"])
    given, output = folder / "swaps.in", folder / "swaps.out"
    # The shifted matrix needs the most swaps there are.
    given.write_bytes(run([sys.executable, _PACKAGE / "generators/generate.py", "shift", "1000"]))
    output.write_bytes(run(["./solver"], given.read_bytes()))
    checker = find_checker("saveordestroy")

    def check() -> None:
        assert checker(given.read_bytes(), output.read_bytes(), None, ()).verdict == "AC"

    ms = median_ms(9, {"ours": check, "c": partial(run, ["./checker", given, output])})
    told = run(
        [sys.executable, "-c", _CHECK_AND_TELL_PEAK, "check", "saveordestroy", given, output]
    )
    [peak_kib] = re.findall(rb"VmHWM:\s*(\d+)", told)
    size = f"{output.stat().st_size / 1e6:.0f} MB"
    return [
        Row(f"Checking {size} of swaps, against C fscanf", ms["ours"], ms["c"], "ms", 1.5),
        Row("  peak memory of all `adjudge check`", int(peak_kib) / 1024, 200, "MiB", 1),
    ]
