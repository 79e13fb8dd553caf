"""Exits with 42 if standard input is a well-formed test, else with 43 and the reason."""

import re
import sys


def find_fault(text):
    first, *rows = text.removesuffix(b"\n").split(b"\n")
    header = re.fullmatch(rb"([1-9]\d?|100) ([RQBNK])", first)
    if not header:
        return "line 1: expected N from 1 to 100, one space, and one of R, Q, B, N and K"
    size, letter = int(header[1]), header[2]
    for number, row in enumerate(rows[:size], 2):
        if row.strip(b"." + letter):
            return f"line {number}: expected only dots and the letter {letter.decode()}"
        if len(row) != size:
            return f"line {number}: expected {size} characters, found {len(row)}"
    if len(rows) != size:
        return f"expected {size + 1} lines in all, found {len(rows) + 1}"
    if not text.endswith(b"\n"):
        return f"line {size + 1}: expected a line break at its end"
    return None if any(letter in row for row in rows) else "expected at least one piece"


if __name__ == "__main__":
    if fault := find_fault(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
    sys.exit(43 if fault else 42)
