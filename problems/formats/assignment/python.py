"""Which of an assignment's Python files pytest is given."""

import re

PYTEST_SETTINGS = ("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
DEFINES_TESTS = re.compile(
    rb"^[ \t]*(async[ \t]+)?def[ \t]+test|\b(TestCase|pytest)\b", re.MULTILINE
)
_TEST_NAME = re.compile(r"(.*/)?((?i:test)[^/]*|[^/]*([_-](?i:test)|Test)[^/]*)\.py")


def is_test_file(path: str) -> bool:
    """As test_add.py, add_test.py, tests.py, hidden_tests.py and AddTest.py are."""
    return bool(_TEST_NAME.fullmatch(path)) and not path.startswith("data/")
