import pytest

PAIRS = {f"{n}.{ending}": f"{ending}{n}\n" for n in (1, 2, 3) for ending in ("in", "out")}
TESTLIB = {"checker.cpp": '#include "testlib.h"\n', "testlib.h": ""}


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        ("{}.in", "{}.out"),
        ("{}.in", "{}.ans"),
        ("Tests/GAME{}.IN", "Tests/game{}.Out"),
        ("{}.in.txt", "{}.out.txt"),
        ("{:02}", "{:02}.a"),
        ("{}.dat", "{}.sol"),
        ("input{}.txt", "output{}.txt"),
        ("in_{}.txt", "out{}.txt"),
        ("test {} input.txt", "test {} expected output.txt"),
        ("input/input{:02}.txt", "output/output{:02}.txt"),
        ("Inputs/{}.txt", "Outputs/{}.txt"),
        ("in/{}.in", "out/{}.out"),
        ("input/{}", "output/{}"),
        ("Test{}/SUM.INP", "Test{}/SUM.OUT"),
        ("{}/input.txt", "{}/output.txt"),
        ("sum.in.{}a", "sum.out.{}a"),
        ("SUM.I{}", "SUM.O{}"),
        ("sum.in{}", "sum.out{}"),
        ("way-out{}.in", "way-out{}.out"),
        ("example{}.in", "example{}.out"),
    ],
)
def test_tests_pair_and_run_in_numerical_order(packages, given, answer):
    files = {"__MACOSX/._1.in": "x", "Thumbs.db": "x"}
    for n in (10, 2, 1):
        files |= {given.format(n): f"q{n}\n", answer.format(n): f"a{n}\n"}
    problem = packages.problem(packages.zip(files))
    assert packages.pairs(problem) == [(f"q{n}\n", f"a{n}\n") for n in (1, 2, 10)]
    assert not problem.samples


def test_defaults_are_stated(packages):
    package = packages.read(PAIRS | {"notes.txt": "x", "editorial.pdf": "x", "3.out": "0.33333\n"})
    problem = package.problem
    assert (problem.limits.time_ms, problem.limits.memory_mib, problem.scored) == (2000, 256, False)
    assert (problem.tests[0].checker_args, problem.statement) == (("case_sensitive",), None)
    warnings = "\n".join(map(str, package.warnings))
    for words in ("so it is 2 s", "notes.txt: is part of no test", "3.out: decimals are compared"):
        assert words in warnings


def test_statement_samples_and_solution(packages):
    files = {"statement.md": "# Sum\n\nAdd.", "sample1.in": "s", "sample1.out": "t", "std.cpp": ""}
    problem = packages.problem(PAIRS | files | {"3.out": None})
    assert (problem.title, packages.text(problem.statement.source).strip()) == ("Sum", "Add.")
    assert (problem.tests[0].name, len(problem.samples)) == ("sample/sample1", 1)
    assert (problem.tests[-1].needs_answer, problem.limits.time_ms) == (True, None)


@pytest.mark.parametrize("name", ["7-counter-example", "Counter_Example2", "secret/sample-big"])
def test_a_secret_test_is_not_taken_for_a_sample(packages, name):
    files = {"example.in": "shown", "example.out": "", f"{name}.in": "kept", f"{name}.out": ""}
    problem = packages.problem(PAIRS | files)
    assert [packages.text(sample.input) for sample in problem.samples] == ["shown"]
    assert sum(test.is_sample for test in problem.tests) == 1


def test_the_scale_of_a_checkers_points_is_never_guessed(packages):
    files = PAIRS | TESTLIB | {"checker.cpp": '#include "testlib.h"\nint main() { quitp(1); }'}
    problem = packages.problem(files)
    assert (problem.checker.points, problem.tests[0].checker_args) == (None, ())
    assert "`testlib_points`" in packages.warnings(files)
    declared = packages.problem(files | {"adjudge.yaml": "testlib_points: percent"})
    assert declared.checker.points == "percent"


def summary(problem):
    return [
        (
            group.name,
            group.score_rule,
            [test.accept_score for test in group.members],
            group.requires,
        )
        for group in problem.root.members
    ]


def test_hydro(packages):
    config = """
time: 1.5s
memory: 1g
filename: sum
checker_type: testlib
checker: {file: checker.cpp, lang: auto}
subtasks:
  - {id: 1, score: 30, cases: [{input: 1.in, output: 1.out}]}
  - id: 2
    type: sum
    if: [1]
    cases: [{input: 2.in, output: 2.out, score: 20}, {input: 3.in, output: 3.out}]
"""
    data = {f"testdata/{k}": v for k, v in (PAIRS | TESTLIB | {"config.yaml": config}).items()}
    problem = packages.problem(data | {"problem.yaml": "title: Sum", "problem_zh.md": "加"})
    assert (problem.title, problem.limits.time_ms, problem.limits.memory_mib) == ("Sum", 1500, 1024)
    assert (problem.output_file, problem.checker.protocol) == ("sum.out", "testlib")
    assert summary(problem) == [
        ("subtask1", "min", [30], ()),
        ("subtask2", "sum", [20, 50], ("subtask1",)),
    ]


@pytest.mark.parametrize(
    ("scores", "rule"), [((20, 40, 40), "sum"), ((20, 80, 80), "min")], ids=["shared", "repeated"]
)
def test_luogu(packages, scores, rule):
    config = "".join(
        f"{n}.in: {{timeLimit: 500, memoryLimit: 128000, score: {score}, subtaskId: {min(n, 2)}}}\n"
        for n, score in enumerate(scores, 1)
    )
    problem = packages.problem(PAIRS | {"config.yml": config})
    limits = problem.limits
    assert (limits.time_ms, limits.memory_mib, problem.root.max_score) == (500, 125, 100)
    assert summary(problem)[1] == ("subtask2", rule, list(scores[1:]), ())


def test_dmoj_with_its_archive(packages):
    init = """
archive: data.zip
checker: {name: floatsabs, args: {precision: 4}}
test_cases:
  - {in: 1.in, out: 1.out}
  - {points: 5, batched: [{in: 2.in, out: 2.out}]}
  - {points: 9, dependencies: [1], batched: [{in: 3.in, out: 3.out}]}
"""
    problem = packages.problem({"init.yml": init, "data.zip": packages.zip(PAIRS).read_bytes()})
    assert summary(problem) == [
        ("tests", "sum", [1], ()),
        ("batch1", "min", [5], ()),
        ("batch2", "min", [9], ("batch1",)),
    ]
    assert problem.tests[0].checker_args[1:] == ("float_absolute_tolerance", "1e-4")
    assert packages.pairs(problem)[2] == ("in3\n", "out3\n")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"2.out": None}, "2.in: has no answer file"),
        ({"2.ans": "other"}, "differs from"),
        ({"checker.py": "x"}, "is not testlib source"),
        ({"checker.cpp": TESTLIB["checker.cpp"]}, "includes testlib.h"),
        ({"grader.cpp": "x"}, "a grader needs"),
        ({"problem.conf": "x"}, "UOJ settings"),
        ({"config.yaml": "type: submit_answer"}, "output-only"),
        ({"config.yaml": "multi_pass: 2"}, "key `multi_pass`"),
        ({"config.yaml": "checker_type: lemon"}, "lemon checkers"),
        ({"config.yaml": "time: soon"}, "`time` should be like 2s"),
        ({"config.yaml": "time: 2"}, "write 2s"),
        ({"config.yaml": "cases: [{input: 9.in, output: 1.out}]"}, "9.in: is missing"),
        ({"config.yml": "1.in: {timeLimit: 500}\n2.in: {timeLimit: 900}"}, "differs between tests"),
        ({"init.yml": "checker: sorted"}, "`sorted` is not supported"),
        ({"init.yml": "custom_judge: x.py"}, "key `custom_judge`"),
    ],
)
def test_what_could_be_judged_wrongly_is_refused(packages, change, words):
    assert words in packages.errors(PAIRS | change)
