"""Exits with 42 if standard input is a well-formed test, else with 43 and the reason."""

import re
import sys


def find_fault(text):
    header = re.match(rb"([1-9]\d?|100) ([RQBNK])\n", text)
    if not header:
        return "expected a first line with N from 1 to 100 and one of R, Q, B, N and K"
    size, letter = int(header[1]), header[2]
    rows = text[header.end() :]
    if not re.fullmatch(rb"([.%b]{%d}\n){%d}" % (letter, size, size), rows):
        return "expected N lines of N characters, each the piece's letter or a dot"
    return None if letter in rows else "expected at least one piece"


if __name__ == "__main__":
    if fault := find_fault(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
    sys.exit(43 if fault else 42)
