"""Exits with 42 if standard input is a well-formed test, else with 43 and the reason."""

import re
import sys


def find_fault(text):
    first, *rows = text.removesuffix(b"\n").split(b"\n")
    if not re.fullmatch(rb"[1-9]\d{0,2}|1000", first):
        return "line 1: expected only n, from 1 to 1000"
    size = int(first)
    for number, row in enumerate(rows[:size], 2):
        if len(row.split()) != size:
            return f"line {number}: expected {size} numbers, found {len(row.split())}"
        if not re.fullmatch(rb"[1-9]\d{0,6}(?: [1-9]\d{0,6})*", row):
            return f"line {number}: expected positive integers, with single spaces between them"
    if len(rows) != size:
        return f"expected {size + 1} lines in all, found {len(rows) + 1}"
    if not text.endswith(b"\n"):
        return f"line {size + 1}: expected a line break at its end"
    values = {int(value) for row in rows for value in row.split()}
    if len(values) != size * size or max(values) != size * size:
        return "expected each number from 1 to n * n once"
    return None


if __name__ == "__main__":
    if fault := find_fault(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
    sys.exit(43 if fault else 42)
