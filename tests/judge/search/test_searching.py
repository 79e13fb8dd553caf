import pytest

from judge.compiling.program import submitted_source
from judge.running.outcome import JuryError
from judge.search.reductions import simpler_inputs, weight
from judge.search.searching import Budget, search_failing_input
from problems.bundled import BUNDLED_NAMES, bundled_path, load_bundled
from problems.export import export_kattis
from problems.faults import PackageError
from problems.package import read_package
from tests.judge.test_bundled_solutions import LANGUAGES
from tests.jury_packages import (
    CRASH,
    DOUBLE,
    DOUBLE_IF_SMALL,
    KATTIS_INTERACTOR,
    c,
    kattis,
    kattis_checker,
    polygon,
    solution,
    with_checker,
)

NO_CLOCK = 10**6
SEARCHABLE = {
    "adjudge.yaml": "search:\n  generator: small.c {seed} {size}\n  sizes: 1-4, 50\n",
    "generators/small.c": c('printf("%d\\n", atoi(argv[1]) % (atoi(argv[2]) * atoi(argv[2])));'),
    "input_validators/valid.c": solution("return n >= 0 && n != 10 ? 42 : 43;"),
}


@pytest.fixture
def search(machine, workshop):
    def search(package, text, runs=400, seed=0):
        source = submitted_source(machine.languages["c"], text.encode())
        problem, budget = workshop.load(package), Budget(NO_CLOCK, runs)
        return search_failing_input(machine, problem, workshop.store, source, budget, seed)

    return search


def search_bundled(machine, store, name, path, runs):
    language = LANGUAGES[path.suffix]
    machine.warm(language)
    source = submitted_source(machine.languages[language], path.read_bytes())
    problem = load_bundled(name, store)
    return search_failing_input(machine, problem, store, source, Budget(NO_CLOCK, runs))


@pytest.mark.parametrize(
    ("name", "path"),
    [
        pytest.param(name, path, id=f"{name}/{path.name}")
        for name in BUNDLED_NAMES
        for path in sorted(bundled_path(name).glob("submissions/wrong_answer/*.*"))
    ],
)
def test_each_bundled_wrong_answer_fails_on_a_small_input(machine, shared_store, name, path):
    runs = 40 if path.suffix == ".py" else 100  # Python is slow to start.
    found = search_bundled(machine, shared_store, name, path, runs).detail
    assert found.verdict == "WA"
    assert int(found.input.text.split()[0]) <= 5
    assert found.explanation.replay.fault


@pytest.mark.parametrize("name", BUNDLED_NAMES)
def test_a_bundled_accepted_solution_fails_on_none(machine, shared_store, name):
    [path] = bundled_path(name).glob("submissions/accepted/*.cpp")
    report = search_bundled(machine, shared_store, name, path, runs=200)
    assert report.detail is None
    assert report.tries > 100
    assert "does not show the program right" in report.summary


def test_it_finds_the_least_valid_input_with_the_models_answer(search):
    found = search(kattis(files=SEARCHABLE), DOUBLE_IF_SMALL).detail
    assert (found.input.text, found.output.text, found.answer.text) == ("11\n", "1\n", "22\n")
    assert found.explanation.difference.expected.token == "22"


def test_a_failure_at_a_large_size_is_reduced(search):
    found = search(kattis(files=SEARCHABLE), solution('printf("%d", 2 * n); return n > 99;'))
    assert (found.detail.input.text, found.detail.verdict) == ("100\n", "RTE")


def test_an_invalid_input_is_never_the_answer(search):
    wrong_only_there = solution('printf("%d\\n", n == 10 ? 0 : 2 * n);')
    files = SEARCHABLE | {"adjudge.yaml": "search: {generator: 'small.c {seed} 4', sizes: 1}"}
    report = search(kattis(files=files), wrong_only_there)
    assert (report.detail, report.tries, report.is_exhausted) == (None, 15, True)


def test_the_seed_alone_decides_what_is_tried(search):
    package = kattis(files=SEARCHABLE | {"input_validators/valid.c": None})
    wrong = solution('printf("%d\\n", n < 100 ? 2 * n : 1);')
    first, again, other = (search(package, wrong, seed=seed).detail.input for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "package",
    [
        polygon(SEARCHABLE),
        kattis(
            "validation: custom interactive",
            SEARCHABLE | {"output_validators/talk.c": KATTIS_INTERACTOR},
        ),
    ],
    ids=["polygon", "interactive"],
)
def test_other_kinds_of_problem_are_searched(search, package):
    assert search(package, DOUBLE_IF_SMALL).detail.input.text in ("10\n", "11\n")


@pytest.mark.parametrize(
    ("package", "cause"),
    [
        (kattis(), "declares no generator"),
        (kattis(files=SEARCHABLE | {"generators/small.c": CRASH}), "small.c was ended by SIGABRT"),
        (kattis(files=SEARCHABLE | {"generators/small.c": c('puts("-1");')}), "validator said"),
        (kattis(files=SEARCHABLE | {"submissions/accepted/double.c": None}), "no model solution"),
        (with_checker(kattis_checker("return 43;"), SEARCHABLE), "double.c fails this input"),
    ],
)
def test_the_jurys_fault_is_never_the_solvers(search, package, cause):
    with pytest.raises(JuryError, match=cause):
        search(package, DOUBLE)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("{generator: small.c -v, sizes: [7, 3]}", (("-v", "{size}", "{seed}"), (3, 7))),
        ("\n  generator: generators/small.c n={size}\n  sizes: 2 .. 3", (("n={size}",), (2, 3))),
        ("{generator: large.c}", "generators/large.c, which is missing"),
        ("{sizes: 3}", "should be a command"),
        ("\n  generator: small.c {n}", "has {n}"),
        ("{generator: small.c, sizes: 5-1}", "such as 1-10"),
        ("{generator: small.c, sizes: 1-999999999}", "up to 100"),
        ("{generator: small.c, size: 4}", "did you mean `sizes`"),
    ],
)
def test_the_setting_is_read_or_refused(workshop, settings, expected):
    folder = workshop.folder(kattis(files=SEARCHABLE | {"adjudge.yaml": f"search: {settings}"}))
    if isinstance(expected, str):
        with pytest.raises(PackageError) as refusal:
            read_package(folder, workshop.store)
        assert expected in str(refusal.value)
    else:
        search = read_package(folder, workshop.store).problem.search
        assert (search.args, search.sizes) == expected


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (b"4\n5 6 7 8\n", b"2\n7 8\n"),
        (b"3 2\n1 2\n2 3\n", b"3 1\n2 3\n"),
        (b"3\n4\n5\n6\n", b"2\n4\n6\n"),
        (b"2 K\nK.\n.K\n", b"1 K\nK\n"),
        (b"2 K\nK.\n.K\n", b"2 K\n..\n.K\n"),
        (b"4\nbanb\n", b"2\nnb\n"),
        (b"-100\n", b"-50\n"),
    ],
)
def test_reductions_keep_the_usual_formats_whole(given, wanted):
    simpler = list(simpler_inputs(given))
    assert wanted in simpler
    assert all(weight(each) < weight(given) for each in simpler)


def test_the_bench_warns_of_a_generator_that_makes_invalid_input(workshop):
    files = SEARCHABLE | {"generators/small.c": c('puts("-1");')}
    [warning] = [
        each for each in workshop.verify(kattis(files=files)).warnings if "small.c" in each
    ]
    assert "its input of size 1 is invalid" in warning


def test_an_exported_problem_keeps_its_generator(workshop):
    problem = workshop.load(kattis(files=SEARCHABLE))
    export_kattis(problem, workshop.store, workshop.root / "double.zip")
    assert workshop.load(workshop.root / "double.zip").search == problem.search
