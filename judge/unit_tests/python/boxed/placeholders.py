"""Stands in for names that the hand-in lacks, so that only the tests which need them fail.

While tests are collected a placeholder allows nearly anything. After that, any use of it fails the
test, even one that expects an exception.
"""

import dis
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any

FILL_NAME = "__fill_missing__"
_OPERATORS = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift".split()  # noqa: SIM905
_GIVE_ANOTHER = ("call", "getitem", "neg", *_OPERATORS, *(f"r{name}" for name in _OPERATORS))
_NEED_A_VALUE = ("iter", "len", "bool", "int", "float", "lt", "le", "gt", "ge", "contains")
_ERROR = "__missing_because__"


class Placeholders:
    def __init__(self, is_handed_in: Callable[[str], bool], may_lack: Callable[[str], bool]):
        """Both take a module's name. `may_lack` tells one that need not import at all."""
        self._is_handed_in, self._may_lack = is_handed_in, may_lack
        self.is_collecting = True
        self.are_made = False
        self.used: BaseException | None = None  # Why the last one that a test used is missing.

    def fill(
        self, namespace: dict[str, Any], module: str | None, names: list[tuple[str, str | None]]
    ) -> None:
        """Called as a test file's `import`, or `from module import`, fails. It may raise again."""
        error = sys.exc_info()[1]
        assert error
        if module and module in sys.modules and self._is_handed_in(module) and names[0][0] != "*":
            for name, alias in names:
                holder = __import__(module, fromlist=[name])
                lack = ImportError(f"cannot import name {name!r} from {module!r}")
                has_it = hasattr(holder, name)
                namespace[alias or name] = getattr(holder, name) if has_it else self._make(lack)
        elif module:
            if not self._may_lack(module):
                raise
            namespace.update({alias or name: self._make(error) for name, alias in names})
        else:
            for name, alias in names:
                top = name.partition(".")[0]
                if name in sys.modules or not self._may_lack(name):
                    if name not in sys.modules and self._is_handed_in(name):
                        raise
                    found = __import__(name)
                    namespace[alias or top] = sys.modules[name] if alias else found
                else:
                    namespace[alias or top] = self._make(error)

    def lack_of(self, function: object, owner: object, values: Iterable[object]) -> Any:
        """The error for a missing name that a test mentions, as in `assert add is not None`."""
        if not self.are_made:
            return None
        reached = (*values, *_mentioned(function, owner, set()))
        errors = (inspect.getattr_static(value, _ERROR, None) for value in reached)
        return self.used or next(filter(None, errors), None)

    def _make(self, error: BaseException) -> object:
        self.are_made = True

        def refuse(*_: object, **__: object) -> Any:
            self.used = error
            raise error.with_traceback(None)

        def allow(placeholder: object, *_: object, **__: object) -> object:
            return placeholder if self.is_collecting else refuse()

        def attribute(placeholder: object, name: str) -> object:
            if name.startswith("_") or name == "pytestmark":  # pytest looks for these.
                raise AttributeError(name)
            return allow(placeholder)

        def equals(placeholder: object, other: object) -> bool:
            return allow(placeholder) is other

        members = {
            _ERROR: error,
            "__getattr__": attribute,
            "__eq__": equals,
            "__hash__": object.__hash__,
            "__mro_entries__": lambda *_: (type("Missing", (), {_ERROR: error}),),
            **{f"__{name}__": allow for name in _GIVE_ANOTHER},
            **{f"__{name}__": refuse for name in _NEED_A_VALUE},
        }
        return type("Missing", (), members)()


def _mentioned(function: Any, owner: object, seen: set[CodeType]) -> Iterator[object]:
    """The globals and class members that it names, and those named by its file's helpers."""
    function = inspect.unwrap(getattr(function, "__func__", function))
    if not isinstance(function, FunctionType) or FILL_NAME not in function.__globals__:
        return
    codes = [function.__code__]
    for code in codes:
        if code in seen:
            continue
        seen.add(code)
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL":
                value = function.__globals__.get(step.argval)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                value = inspect.getattr_static(owner, step.argval, None)
            else:
                continue
            yield value
            if isinstance(value, FunctionType):
                yield from _mentioned(value, owner, seen)
