"""Packages as setters leave them: half filled in, with leftovers and their own ways of typing."""

import pytest

TESTS = {"1.in": "1\n", "1.out": "2\n", "2.in": "2\n", "2.out": "4\n"}
PLAIN = TESTS | {"statement.md": "Double it.", "config.yaml": "time: 1s"}
DMOJ = TESTS | {"statement.md": "Double it."}


def dmoj(first, second, top=""):
    cases = f"- {{in: 1.in, out: 1.out, {first}}}\n- {{in: 2.in, out: 2.out, {second}}}"
    return DMOJ | {"init.yml": f"{top}\ntest_cases:\n{cases}"}


@pytest.mark.parametrize(
    ("time", "memory"), [("1.5s", "512MB"), ("1500 ms", "0.5 GiB"), ("1.5 Seconds", "524288k")]
)
def test_limits_may_have_units(packages, legacy, time, memory):
    for files in (
        legacy | {"problem.yaml": f"limits: {{time_limit: {time}, memory: {memory}}}"},
        legacy | {"problem.yaml": f"limits: {{memory: {memory}}}", ".timelimit": time},
        PLAIN | {"config.yaml": f"time: {time}\nmemory: {memory}"},
    ):
        limits = packages.problem(files).limits
        assert (limits.time_ms, limits.memory_mib) == (1500, 512)


def test_a_limit_that_seems_to_be_in_another_unit_is_questioned(packages, legacy):
    said = packages.warnings(legacy | {"problem.yaml": "limits: {time_limit: 1000, memory: 65536}"})
    assert "time limit of 1000 s; if milliseconds" in said
    assert "memory limit of 65536 MiB; if KiB" in said


@pytest.mark.parametrize(
    "pair",
    [
        *("t.stdin t.stdout", "1.in 1.result", "1.in 1.std", "1.in 1.cmp", "01.in 1.out"),
        *("Input1.TXT ExpectedOutput1.TXT", "testInput1.txt testOutput1.txt"),
    ],
)
def test_oddly_named_tests_are_paired(packages, pair):
    problem = packages.problem(dict(zip(pair.split(), ("1\n", "2\n"), strict=True)))
    assert packages.pairs(problem) == [("1\n", "2\n")]


@pytest.mark.parametrize(
    "names",
    [
        *("1.in~", "1 - Copy.in", "1.in.bak 1.out.bak", "3.in.template", "old/1.in old/1.out"),
        "backup/checker.cpp",
    ],
)
def test_leftovers_in_a_plain_package_change_nothing_and_are_named(packages, names):
    files = PLAIN | dict.fromkeys(names.split("|" if "Copy" in names else None), "9\n")
    assert packages.problem(files) == packages.problem(PLAIN)
    assert all(name in packages.warnings(files) for name in files.keys() - PLAIN.keys())


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ({"1 - Copy.in": "1\n", "1 - Copy.out": "2\n"}, "1 - Copy.in: is named like a copy"),
        ({"3.in": "3\n", "sol.py": "x"}, "3.in: has no answer file, so the solution writes"),
        ({"1.out": "", "2.out": ""}, "every secret test's answer is empty"),
        ({"2.in": "1"}, "same input as test secret/1, apart from blanks at the end"),
        ({"statement.md": "\n"}, "statement.md: is empty"),
        ({"checker/main.cpp": "x"}, "checker/main.cpp: is not used as the checker"),
    ],
)
def test_what_was_hardly_meant_is_said(packages, files, warning):
    assert warning in packages.warnings(PLAIN | files)


def test_a_clean_package_from_a_mac_draws_no_warning(packages):
    assert packages.warnings(packages.zip(PLAIN | {"Icon\r": "", "__MACOSX/._1.in": "x"})) == ""


def test_a_blank_statement_gives_way_to_a_written_one(packages, legacy):
    for files in (legacy | {"problem_statement/problem.tex": ""}, PLAIN | {"statement.md": ""}):
        assert packages.problem(files | {"problem.pdf": "%PDF-"}).statement.format == "pdf"


@pytest.mark.parametrize("statement", ["{}.txt", "description.txt", "README.txt", "text.odt"])
def test_two_problems_are_told_by_statements_of_any_name(packages, statement):
    files = {
        f"{folder}/{name}": folder for folder in "AB" for name in (*TESTS, statement.format(folder))
    }
    assert "holds 2 problems (A, B)" in packages.errors(files)


def test_a_key_may_only_hold_an_anchor(packages):
    hydro = PLAIN | {"config.yaml": "base: &base {time: 3s}\n<<: *base\nlangs: cc"}
    assert packages.problem(hydro).limits.time_ms == 3000
    problem = packages.problem(dmoj("<<: *a", "<<: *a", "each: &a {points: 7}"))
    assert [test.accept_score for test in problem.tests] == [7, 7]


def test_dmoj_limits_that_can_be_honoured(packages):
    same = "time_limit: 3, memory_limit: 65536, output_limit_length:"
    package = packages.read(dmoj(f"{same} 100", f"{same} 2000000", "file_io: {input: a.inp}"))
    limits = package.problem.limits
    assert (limits.time_ms, limits.memory_mib, limits.output_mib) == (3000, 64, 2)
    assert package.problem.input_file == "a.inp"
    assert "rounded up to 2 MiB for every test" in str(package.warnings)
    assert "differs between tests" in packages.errors(dmoj("time_limit: 1", "time_limit: 2"))


def test_a_readme_beside_the_wrapping_folder_changes_nothing(packages):
    files = PLAIN | {"adjudge.yaml": "languages: c", "additional_file/a.txt": "x"}
    wrapped = {f"examples/{name}": text for name, text in files.items()} | {"README.md": "x"}
    assert packages.problem(packages.zip(wrapped)) == packages.problem(files)


def test_a_hydro_export_in_another_letter_case(packages):
    files = {f"TestData/{name}": text for name, text in PLAIN.items()}
    package = packages.read(files | {"Problem.YAML": "limits: {time_limit: 5}"})
    assert (len(package.problem.tests), package.problem.limits.time_ms) == (2, 5000)
    assert "`time_limit` overrules the limit under testdata/config.yaml" in str(package.warnings)


def test_an_answer_in_another_letter_case(packages, legacy):
    files = legacy | {"data/secret/B.in": "3\n", "data/secret/b.ans": "6\n"}
    assert ("3\n", "6\n") in packages.pairs(packages.problem(files))
    assert packages.warnings(files) == ""
    assert "B.in: has no answer" in packages.errors(files | {"data/secret/b.in": "4\n"})


def test_spare_copies_in_a_kattis_package_are_named(packages, legacy):
    spare = ["include/python3/main.py.template", "include/cpp/main.cpp~"]
    copies = {"data/secret/a - Copy.in": "2\n", "data/secret/a - Copy.ans": "4\n"}
    files = legacy | dict.fromkeys(spare, "x") | copies
    assert not packages.problem(files).included_files
    assert all(path in packages.warnings(files) for path in [*spare, "a - Copy.in: is named"])


def test_keywords_in_any_letter_case(packages, legacy):
    assert packages.problem(legacy | {"problem.yaml": "type: Scoring\nvalidation: Default"}).scored


@pytest.mark.parametrize(
    ("files", "error"),
    [
        (PLAIN | {"config.yaml": "time_limit: 2"}, "`time_limit` should be `time`, with a unit"),
        (PLAIN | {"config.yaml": "time: {{time}}"}, "fill in the template's"),
        (PLAIN | {"config.yaml": "---\ntime: 1s\n---\n"}, "line 3: remove this `---`"),
        (PLAIN | {"tools/checker.cpp": '#include "testlib.h"'}, " at tools/testlib.h"),
        (TESTS | {"problem.yaml": "name: A"}, "with their answers: 1.in, 2.in"),
    ],
)
def test_a_refusal_says_what_to_do(packages, files, error):
    assert error in packages.errors(files)
