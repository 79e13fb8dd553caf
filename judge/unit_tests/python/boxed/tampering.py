"""Notices a hand-in that replaces the frameworks' own functions, such as `assertEqual`."""

import sys
import unittest
from collections.abc import Callable
from typing import Any

import pytest

_MODULES = ("pytest", "unittest", "unittest.case", "_pytest.runner", "_pytest.outcomes")
_CLASSES = ("Function", "TestReport", "CallInfo", "ExceptionInfo")


class Watch:
    def __init__(self) -> None:
        owners = [
            *(sys.modules[name] for name in _MODULES),
            *(getattr(pytest, name) for name in _CLASSES if hasattr(pytest, name)),
            *type(pytest.approx(0)).__mro__[:-1],
            sys.modules["_pytest.unittest"].TestCaseFunction,
            unittest.TestCase,
        ]
        self._functions = [
            (owner.__name__, vars(owner), name, value)
            for owner in owners
            for name, value in vars(owner).items()
            if callable(value) or isinstance(value, classmethod)
        ]

    def replaced(self, is_own_file: Callable[[str], bool]) -> str:
        """The name of one. The assignment and its plugins may put functions of their own there."""
        for owner, namespace, name, value in self._functions:
            if namespace.get(name) is not value:
                new: Any = namespace.get(name)
                code = getattr(getattr(new, "__func__", new), "__code__", None)
                module = sys.modules.get(new.__module__) if isinstance(new, type) else None
                file = code.co_filename if code else getattr(module, "__file__", "")
                if not file.startswith("/") or is_own_file(file):
                    return f"{owner}.{name}"
        return ""
