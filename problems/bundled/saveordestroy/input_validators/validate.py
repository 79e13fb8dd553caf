"""Exits with 42 if standard input is a well-formed test, else with 43 and the reason."""

import re
import sys


def find_fault(text):
    header = re.match(rb"([1-9]\d{0,2}|1000)\n", text)
    if not header:
        return "expected a first line with n from 1 to 1000"
    size = int(header[1])
    *rows, rest = text[header.end() :].split(b"\n")
    row_pattern = re.compile(rb"[1-9]\d{0,6}(?: [1-9]\d{0,6}){%d}" % (size - 1))
    if rest or len(rows) != size or not all(map(row_pattern.fullmatch, rows)):
        return "expected n lines of n positive integers, with single spaces between them"
    values = {int(value) for row in rows for value in row.split()}
    if len(values) != size * size or max(values) != size * size:
        return "expected each number from 1 to n * n once"
    return None


if __name__ == "__main__":
    if fault := find_fault(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
    sys.exit(43 if fault else 42)
