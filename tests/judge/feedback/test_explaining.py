"""Test details, crashes in plain words, and the source lines that messages name."""

import base64

import pytest

from judge.compiling.program import submitted_source
from judge.engine import judge_source
from judge.feedback.source_lines import split_at_lines
from tests.jury_packages import (
    DOUBLE,
    DOUBLE_IF_SMALL,
    Workshop,
    c,
    kattis,
    kattis_checker,
    with_checker,
)


@pytest.fixture
def detail_of(machine, tmp_path):
    def detail_of(package, text):
        workshop = Workshop(machine, tmp_path)
        source = submitted_source(machine.languages["c"], text.encode())
        problem = workshop.load(package)
        return judge_source(machine, problem, workshop.store, source, with_detail=True).detail

    return detail_of


def test_the_first_rejection_is_detailed_or_else_a_samples_picture(detail_of):
    failed = detail_of(kattis(), DOUBLE_IF_SMALL)
    assert (failed.name, failed.input.text, failed.answer.text) == ("secret/2", "20\n", "40\n")
    assert failed.explanation.difference.found.token == "1"
    assert detail_of(kattis(), DOUBLE) is None
    drawing = with_checker(kattis_checker('say("judgeimage.png", "%d", n); return 42;'))
    assert detail_of(drawing, DOUBLE).name == "sample/1"


def test_a_test_detail_is_small_whatever_the_program_prints(detail_of):
    flood = c(
        "static char z[99999]; fwrite(z, 99999, 1, stdout); fwrite(z, 99999, 1, stderr); return 3;"
    )
    detail = detail_of(kattis(), flood)
    assert (detail.output.size_bytes, detail.output.is_cut) == (99999, True)
    assert detail.message.startswith("The program exited with status 3.")
    assert "\n" not in detail.message
    assert len(detail.model_dump_json()) < 30_000


def test_a_kattis_validators_image_and_message_are_kept(detail_of):
    checker = kattis_checker(r"""
        if (n != 3) return 42;
        say("teamimage.svg", "<svg>%d</svg>", n); say("teammessage.txt", "look"); return 43;""")
    detail = detail_of(with_checker(checker), DOUBLE)
    kind, _, drawn = detail.image.partition(";base64,")
    assert (kind, base64.b64decode(drawn)) == ("data:image/svg+xml", b"<svg>3</svg>")
    assert detail.message == "look"


def java(body):
    return f"public class Mine {{\npublic static void main(String[] args) {{\n{body}\n}}\n}}\n"


@pytest.mark.parametrize(
    ("language", "source", "words", "line"),
    [
        ("python3", "a = []\na[1] or KeyError\n", "“IndexError”, usually from an index", 2),
        ("python3", "try: {}[1]\nexcept KeyError: input(); input()\n", "“EOFError”", 2),
        ("python3", "raise ValueError('x\\nKeyError: secret')\n", "“ValueError”", 1),
        ("python3", "class Secret(Exception): 0\nraise Secret\n", "exited with status 1.", 2),
        ("java", java("int n = 1 / args.length;"), "“ArithmeticException”, usually", 3),
        ("c", "#include <assert.h>\nint main() { assert(0); }\n", "SIGABRT", 2),
    ],
)
def test_a_crash_is_named_and_placed(judge, language, source, words, line):
    [test] = judge(language, source).tests
    assert words in test.public_message
    assert "ecret" not in test.public_message
    assert [at for _, at in split_at_lines(test.message, {"": source.encode()}) if at][
        -1
    ].line == line


@pytest.mark.parametrize(
    ("message", "place"),
    [
        ("solution.cpp: In function 'main':\nsolution.cpp:3:5: error", "solution.cpp:3:5"),
        ("error[E0425]\n --> solution.rs:3:13", "solution.rs:3:13"),
        ("./solution.go:3:2: undefined: x", "solution.go:3:2"),
        ("solution.pas(3,7) Error: Identifier not found", "solution.pas(3,7)"),
        ('  File "solution.py", line 3\n    x =', 'solution.py", line 3'),
        ("Mine.java:3: error: ';' expected", "Mine.java:3"),
        ("\tat Mine.main(Mine.java:3)", "Mine.java:3"),
        ("/usr/include/vector:3:1: note; grader.cpp:3; my_solution.c:3; solution.c:77", None),
    ],
)
def test_each_compilers_way_to_name_a_line(message, place):
    pieces = list(split_at_lines(message, {"": java("").encode()}))
    assert "".join(text for text, _ in pieces) == message
    assert [(text, at.line) for text, at in pieces if at] == ([(place, 3)] if place else [])


@pytest.mark.parametrize(
    ("message", "anchor"),
    [
        ("main.c:2:1: error", "L2"),
        ("In file included from src/../include/list.h:2,", "F2-L2"),
        ('File "/box/b/util.py", line 1, in add', "F4-L1"),
        ('File "/usr/lib/python3.12/a/util.py", line 1', None),
        ("util.py:1", None),
    ],
)
def test_a_line_is_found_in_any_file(message, anchor):
    files = dict.fromkeys(["main.c", "include/list.h", "a/util.py", "b/util.py"], b"1\n2\n")
    found = [at.anchor for _, at in split_at_lines(message, files) if at]
    assert found == [anchor] * bool(anchor)
