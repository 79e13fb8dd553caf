"""Every framework, by `UnitTests.framework`."""

from judge.unit_tests.framework import Framework
from judge.unit_tests.python.pytest_framework import Pytest

FRAMEWORKS: dict[str, type[Framework]] = {
    "pytest": Pytest,
}
