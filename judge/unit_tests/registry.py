"""Every framework, by `UnitTests.framework`."""

from judge.unit_tests.command import OwnCommand
from judge.unit_tests.framework import Framework
from judge.unit_tests.junit.junit_framework import JUnit
from judge.unit_tests.make.make_framework import Make
from judge.unit_tests.python.pytest_framework import Pytest

FRAMEWORKS: dict[str, type[Framework]] = {
    "pytest": Pytest,
    "junit": JUnit,
    "make": Make,
    "command": OwnCommand,
}
