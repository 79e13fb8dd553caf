"""Programs that try to show a problem's included files, on a real worker."""

import pytest

from judge.feedback.withholding import COMPILER_WITHHELD, OUTPUT_WITHHELD
from problems import model
from tests.jury_packages import c
from tests.web.harness import words
from tests.web.runs.steps import address
from web.catalog.tables import ProblemRecord

MARK = "kumquat"
GRADERS = {
    "python3": {"main.py": f"# {MARK}\nimport solution\nprint(solution.twice(int(input())))\n"},
    "c": {
        "grader.c": '#include "task.h"\n'
        + c(f'int n; scanf("%d", &n); printf("%d\\n", twice(n)); /* {MARK} */'),
        "task.h": f"int twice(int); /* {MARK} */\n",
    },
}
READ = "text = open('main.py').read()\n"
IN_C = '#include <stdio.h>\n#include "task.h"\n'
PRYING = {
    "output": ("python3", READ + "print(text)\ntwice = abs"),
    "hexadecimal": ("python3", READ + "print(text.encode().hex())\ntwice = abs"),
    "exception": ("python3", READ + "raise ValueError(text)"),
    "stderr": ("python3", READ + "import sys\nprint(text, file=sys.stderr)\ntwice = abs"),
    "incbin": (
        "c",
        IN_C + 'asm(".data\\ntext: .incbin \\"grader.c\\"\\n.byte 0\\n.text");\n'
        "extern char text[];\nint twice(int n) { puts(text); return n; }",
    ),
    "include": ("c", '#define printf @\n#include "grader.c"\n'),
    "header": ("c", IN_C + "char twice(char n) { return n; }"),
}


@pytest.fixture
def graded(web, doubling):
    files = {
        language: {name: web.site.store.add(text.encode()) for name, text in each.items()}
        for language, each in GRADERS.items()
    }

    def graded(**changes):
        model_solution = {"solution.py": web.site.store.add(b"twice = lambda n: 2 * n")}
        program = model.Program(name="solution.py", files=model_solution)
        solutions = (model.Solution(program=program, expected="accepted", expectations=()),)
        doubling(included_files=files, solutions=solutions, **changes)
        return files

    return graded


def run(person, work, language, source, kind="samples"):
    started = person.post(
        "/problems/sum/tries", kind=kind, language=language, source=source, input="5"
    )
    work()
    return words(person.get(address(started)))


def everything_shown(person, work, language, source):
    number = person.submit(language=language, source=source)
    work()
    page = f"/submissions/{number}"
    person.post(f"{page}/search")
    work()
    return {
        "samples": run(person, work, language, source),
        "input": run(person, work, language, source, "input"),
        "page": words(person.get(page)),
        "api": str(person.result(number)),
    }


def tells(text):
    return MARK in text or MARK.encode().hex() in text


@pytest.mark.parametrize(("language", "source"), PRYING.values(), ids=PRYING)
def test_only_staff_are_shown_a_secret_file(ada, staff, work, graded, language, source):
    graded()
    for where, text in everything_shown(ada, work, language, source).items():
        assert not tells(text), where
        assert "keeps secret" in text, where
    assert tells(run(staff, work, language, source))


def test_a_search_shows_its_input_and_no_output(ada, work, graded):
    graded()
    number = ada.submit(language="python3", source=PRYING["output"][1])
    work()
    ada.post(f"/submissions/{number}/search")
    work()
    panel = words(ada.get(f"/submissions/{number}/search"))
    assert "The smallest failing input found" in panel
    assert OUTPUT_WITHHELD in panel
    assert not tells(panel)


def test_a_file_is_public_if_the_package_says_so_or_attaches_it(ada, work, graded):
    files = graded(public_included_files=True)
    assert all(map(tells, everything_shown(ada, work, *PRYING["exception"]).values()))
    graded(attachments={"sample-grader.py": files["python3"]["main.py"]})
    assert tells(run(ada, work, *PRYING["output"]))
    assert not tells(run(ada, work, *PRYING["incbin"]))


def test_staff_make_the_files_public_and_secret_again(web, ada, staff, work, graded):
    graded()
    first = web.rows(ProblemRecord)[0].version
    assert b"public_included_files" not in web.site.store.read(first)  # Old hashes hold.
    assert "The included files are public" in words(staff.get("/problems/sum/feedback"))
    staff.post("/problems/sum/feedback", feedback="full", public_included_files="on")
    assert tells(run(ada, work, *PRYING["output"]))
    staff.post("/problems/sum/feedback", feedback="full")
    assert web.rows(ProblemRecord)[0].version == first


@pytest.mark.parametrize(
    ("language", "source", "told"),
    [
        ("python3", "def twice(n):\n    return 2 * * n", "SyntaxError"),
        ("c", IN_C + "int twice(int n) { return 2 * m; }", "undeclared"),
        ("c", IN_C + "char twice(char n) { return n; }", "line 3 of your code"),
        ("c", IN_C + "int double_it(int n) { return n; }", "names no line of yours"),
        ("python3", "twice = lambda n: [][n]", "“IndexError”, usually from an index"),
        ("python3", "twice = lambda n: 2 * n", "Accepted"),
    ],
)
def test_an_honest_solver_still_learns_what_happened(ada, work, graded, language, source, told):
    graded()
    assert told in run(ada, work, language, source)


def test_a_compile_error_stored_by_a_release_is_withheld(web, ada, graded):
    graded()
    number = ada.submit(language="c")
    web.worker.judge_all("CE", message=MARK, public_message=MARK, tests=[])
    assert ada.result(number)["message"] == COMPILER_WITHHELD
