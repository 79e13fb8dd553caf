"""Whatever an import drops or changes, it says, and names every file."""

import random

import pytest


def test_every_changed_file_is_named_in_one_warning(packages, legacy):
    changed = {f"data/secret/{n}.{end}": "7\r\n" for n in range(30) for end in ("in", "ans")}
    [warning] = packages.read(legacy | changed).warnings
    assert {warning.path, *warning.other_paths} == set(changed)
    assert all(path in str(warning) for path in changed)


def test_any_file_is_either_kept_or_named(packages, legacy, modern):
    chance = random.Random(1)
    folders = ["", "data/", "data/secret/", "data/sample/", "data/old/", "submissions/", "x/y/"]
    folders += [
        "submissions/accepted/",
        "input_validators/",
        "generators/",
        "include/",
        "solution/",
    ]
    folders += ["problem_statement/", "statement/", "attachments/", "graders/", "include/cpp/"]
    names = ["a.txt", "b.py", "c.h", "d.ans", "e.png", "problem.sv.tex", ".f.in", "g", "h.cpp~"]
    for _ in range(40):
        paths = {chance.choice(folders) + chance.choice(names) for _ in range(8)}
        extra = {path: f"{path} {chance.random()}\n" for path in paths}
        package = packages.read(chance.choice([legacy, modern]) | extra)
        said, manifest = str(list(map(str, package.warnings))), package.problem.model_dump_json()
        for path, text in extra.items():
            assert path in said or packages.store.add(text.encode()) in manifest, path


def test_clutter_is_passed_over_in_silence(packages, legacy):
    clutter = ".git/HEAD .gitignore .DS_Store README.md LICENSE data/secret/.gitkeep .idea/a.xml"
    clutter += " submissions/accepted/__pycache__/a.pyc submissions/accepted/.double.py.swp"
    assert packages.warnings(legacy | dict.fromkeys(clutter.split(), "x")) == ""


def test_files_beside_the_package_are_named(packages, legacy):
    wrapped = {f"demo/{name}": text for name, text in legacy.items()} | {"extra.in": "1"}
    assert packages.warnings(packages.zip(wrapped)) == "extra.in: is outside demo, so was left out"


def test_keys_that_are_not_used_are_named(packages, modern):
    modern["problem.yaml"] += "uuid: x\nembargo_until: 2040-01-01\nlimits: {code: 1}\n"
    warnings = packages.warnings(modern | {"data/secret/a.yaml": "hint: Think."})
    assert all(f"`{key}`" in warnings for key in ("embargo_until", "code", "hint"))
    assert "uuid" not in warnings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("答案\n".encode("gbk"), "is not UTF-8"),
        ("é\n".encode("cp1252"), "is not UTF-8"),
        ("é".encode()[:1], "is not UTF-8"),
        (b"4\r\n\0", "NUL"),
        (b"4\r\n\x1a", "Ctrl-Z"),
        (b"4\r5\n", "lone CR"),
        ("4\n".encode("utf-16-le"), "UTF-16 with no byte order mark"),
        ("4\n".encode("utf-32"), "UTF-32 was converted"),
        ("4\n\ufeff5\n".encode(), "byte order mark after its start"),
        ("4\xa05\n".encode(), "no-break space"),
        (b"4\n" * (1 << 20) + b"\xff", "is not UTF-8"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_odd_bytes_in_a_test_are_named_with_their_cause(packages, legacy, content, cause):
    plain = {"1.in": "2\n", "1.out": "4\n"}
    for files, path in ((legacy, "data/secret/a.ans"), (plain, "1.out"), (plain, "1.in")):
        warnings = packages.read(files | {path: content}).warnings
        assert [each.path for each in warnings if cause in each.message] == [path]


def test_sound_text_in_any_script_draws_no_warning(packages, legacy):
    assert packages.warnings(legacy | {"data/secret/a.ans": "答案\té\n" * 200_000}) == ""
