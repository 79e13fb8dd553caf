"""What can be told of a testlib program from its source."""

import posixpath
import re

from problems.model import Program
from problems.reading.reader import Reader

_INCLUDES_TESTLIB = re.compile(rb'#[ \t]*include[ \t]*["<]testlib\.h')
_GIVES_POINTS = re.compile(rb"\bquitp\s*\(|\b_points\b|\b_pc\s*\(")


def includes_testlib(reader: Reader, path: str) -> bool:
    return bool(_INCLUDES_TESTLIB.search(reader.read_start(path)))


def gives_points(reader: Reader, program: Program) -> bool:
    return bool(_GIVES_POINTS.search(reader.read_start(program.name)))


def header_place(source_path: str) -> str:
    return posixpath.join(posixpath.dirname(source_path), "testlib.h")


def require_header(reader: Reader, program: Program) -> Program:
    if includes_testlib(reader, program.name) and "testlib.h" not in program.files:
        fix = f"put a copy (from github.com/MikeMirzayanov/testlib) at {header_place(program.name)}"
        reader.faults.error(program.name, f"includes testlib.h, which the package lacks; {fix}")
    return program
