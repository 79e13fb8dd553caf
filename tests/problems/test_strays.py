"""What lies beside programs and tests refuses no package, and becomes no program."""

import pytest

STRAYS = [
    *("validate.ctd.template", "real.cpp.orig", "real.cpp~", "#real.cpp#", "real.cpp.swp"),
    *("real - Copy.cpp", "real (1).cpp", "real.old.cpp", "real_BACKUP_12.cpp", "real.o"),
    *("real.exe", "Real.class", "notes.txt", "data.csv", "unused.h", "lib/tools.h"),
    *("old/real.cpp", "real.bak/real.cpp", "real.dSYM/Contents/Info.plist", "compile.sh"),
    "cmake-build-debug/CMakeFiles/id.cpp",
]
FOLDERS = ["input_validators", "output_validators", "submissions/accepted", "generators"]


@pytest.fixture
def checked(legacy):
    programs = {f"{folder}/real.cpp": "int main() {}" for folder in FOLDERS}
    options = {
        "problem.yaml": "validation: custom",
        "adjudge.yaml": "search: {generator: real.cpp}",
    }
    return legacy | programs | options


def test_strays_change_nothing_and_are_all_named(packages, checked):
    places = [*FOLDERS, "data", "data/secret"]
    strays = [f"{place}/{name}" for place in places for name in [*STRAYS, "real", "Makefile"]]
    strays += ["data/secret/a.in.bak", "data/secret/a (1).in", "data/sample/1 - Copy.in"]
    package = packages.read(checked | dict.fromkeys(strays, "\x7fELF"))
    assert package.problem == packages.problem(checked)
    named = {path for each in package.warnings for path in (each.path, *each.other_paths)}
    assert named >= set(strays)


def test_a_programs_folder_loses_its_leftovers_unless_it_has_scripts(packages, modern):
    names = ["check.cpp", "check.old.cpp", "check.o", "README.md", "words.txt"]
    files = modern | {f"output_validator/{name}": "x" for name in names}
    [program] = packages.problem(files).checker.programs
    assert set(program.files) == {"check.cpp", "words.txt"}
    [program] = packages.problem(files | {"output_validator/build": "x"}).checker.programs
    assert set(program.files) == {*names, "build"}


def test_a_validators_libraries_are_not_validators(packages, legacy):
    files = {
        "input_validators/valid.py": "import tools",
        "input_validators/tools.py": "",
        "input_validators/__init__.py": "",
        "input_validators/other.cpp": '#include "lib/a.h"\n#include "./b.cpp"',
        "input_validators/lib/a.h": "",
        "input_validators/b.cpp": "",
    }
    assert [
        set(each.program.files) for each in packages.problem(legacy | files).input_validators
    ] == [
        {"other.cpp", "lib/a.h", "b.cpp"},
        {"valid.py", "tools.py"},
    ]


def test_a_template_alone_is_no_checker_but_a_binary_alone_is_refused(packages, modern):
    template = modern | {"output_validator/check.cpp.template": "x"}
    assert packages.problem(template) == packages.problem(modern)
    assert "is not source code" in packages.errors(modern | {"output_validator/check": "\x7fELF"})
