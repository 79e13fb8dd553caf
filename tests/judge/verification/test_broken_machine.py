import pytest

from judge.machine import BrokenLanguageError, Machine
from judge.settings import JudgeSettings
from tests.jury_packages import Workshop, kattis, polygon, with_checker

CANNOT_LINK = '[c]\nflags = ["-lnowhere"]\n'
CANNOT_START = """[python3]
run = ["/bin/sh", "-c", "echo Fatal Python error >&2; exit 1"]
"""


def polygon_with_python(stem, source):
    package = polygon({f"{stem}.c": None, f"{stem}.py": source})
    described = package["problem.xml"].replace(
        f'{stem}.c" type="c.gcc"', f'{stem}.py" type="python.3"'
    )
    return package | {"problem.xml": described}


BROKEN = {
    "compiler": (CANNOT_LINK, kattis()),
    "solution": (CANNOT_START, kattis(files={"submissions/accepted/a.py": "print(2)"})),
    "validator": (CANNOT_START, kattis(files={"input_validators/a.py": "exit(42)"})),
    "kattis checker": (CANNOT_START, with_checker(None, {"output_validators/a.py": "exit(42)"})),
    "testlib checker": (CANNOT_START, polygon_with_python("files/check", "exit(0)")),
    "generator": (CANNOT_START, polygon_with_python("files/gen", "print(1)")),
    "model": (CANNOT_START, polygon_with_python("solutions/double", "print(2)")),
}


@pytest.mark.parametrize(("languages", "package"), BROKEN.values(), ids=BROKEN)
def test_a_broken_language_is_not_blamed_on_the_package(machine, tmp_path, languages, package):
    (tmp_path / "languages.toml").write_text(languages)
    settings = JudgeSettings(
        cache_dir=machine.cache_dir, languages_file=tmp_path / "languages.toml"
    )
    with pytest.raises(BrokenLanguageError):
        Workshop(Machine(settings), tmp_path).verify(package)
