"""Exits with 42 if standard input is a well-formed test, else with 43 and the reason."""

import re
import sys


def find_fault(text):
    if not re.fullmatch(rb"[1-9]\d?( [1-9]\d{0,3}){3}\n", text):
        return "expected one line with four positive integers"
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
