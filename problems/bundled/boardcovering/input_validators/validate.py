"""Exits with 42 if standard input is a well-formed test, else with 43 and the reason."""

import re
import sys


def find_fault(text):
    first, *more = text.removesuffix(b"\n").split(b"\n")
    if len(first.split()) != 4:
        return f"line 1: expected 4 numbers, found {len(first.split())}"
    if not re.fullmatch(rb"[1-9]\d{0,8}( [1-9]\d{0,8}){3}", first):
        return "line 1: expected positive integers, with single spaces between them"
    if more:
        return "line 2: expected nothing after the first line"
    if not text.endswith(b"\n"):
        return "line 1: expected a line break at its end"
    size, *cuts = map(int, text.split())
    if not 3 <= size <= 49 or size % 2 == 0:
        return "n must be odd and from 3 to 49"
    if len(set(cuts)) != 3 or max(cuts) > size * size:
        return "the cuts must be three different squares of the board"
    return None


if __name__ == "__main__":
    if fault := find_fault(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
    sys.exit(43 if fault else 42)
