"""Decides where modules come from.

The assignment's come compiled from the judge, so no file that a hand-in writes can stand in for
them. A hand-in's module that is named like one of Python's or a library's is used only where the
assignment asks for that module, or where the hand-in itself imports it and the tests do not.
"""

import _imp
import builtins
import marshal
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FrameType, ModuleType

from .placeholders import FILL_NAME, Placeholders
from .protocol import Reporter, Request

_INPUT = builtins.input


class ImportHangsError(BaseException):
    """The module has already used up a test's time, just by being imported."""


class Importer:
    def __init__(self, root: str, request: Request, reporter: Reporter) -> None:
        self.root, self.request, self.reporter = f"{root}/", request, reporter
        self.placeholders = Placeholders(self._is_handed_in, self._may_lack)
        self.last_error: BaseException | None = None  # Of importing one of the assignment's files.
        self._own_folders = [root, f"{root}/src"]
        self._own_names = {
            path.removeprefix("src/").split("/")[0].removesuffix(".py")
            for path in request["hand_in"]
            if path.endswith(".py")
        }
        self._stdin, self._argv = sys.stdin, [*sys.argv]

    def install(self) -> None:
        for name in self._own_names.intersection(self.request["expected_modules"]):
            sys.modules.pop(name, None)
        sys.path += self._own_folders
        sys.path += [self.root + folder.rstrip("/") for folder in self.request["search_folders"]]
        sys.meta_path.insert(0, self)

    def is_own_file(self, path: str) -> bool:
        """Whether it is the hand-in's."""
        return path.startswith(self.root) and path[len(self.root) :] not in self.request["code"]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is None and name in self._own_names:
            elsewhere = [each for each in sys.path if not f"{each}/".startswith(self.root)]
            spec = PathFinder.find_spec(name, self._own_folders)
            if name not in self.request["expected_modules"] and not self._is_private(name, spec):
                if name in sys.builtin_module_names:
                    return None
                spec = PathFinder.find_spec(name, elsewhere) or spec
        else:
            spec = PathFinder.find_spec(name, path)
            if not (spec and spec.origin and spec.origin.startswith(self.root)):
                return None
        if spec and spec.origin and spec.origin.startswith(self.root) and spec.origin[-3:] == ".py":
            loader = _HandInLoader if self.is_own_file(spec.origin) else _AssignmentLoader
            spec.loader = loader(name, spec.origin, self)
        return spec

    def has_usual_input(self) -> bool:
        """False while a test feeds a script, which may then hang for that test alone."""
        return builtins.input is _INPUT and sys.stdin is self._stdin and sys.argv == self._argv

    def _is_private(self, name: str, spec: ModuleSpec | None) -> bool:
        frame: FrameType | None = sys._getframe(2)
        while frame and frame.f_code.co_filename.startswith("<frozen"):
            frame = frame.f_back
        is_own_import = bool(frame and self.is_own_file(frame.f_code.co_filename))
        is_module = bool(spec and spec.origin)
        return is_own_import and is_module and name not in self.request["imported_modules"]

    def _is_handed_in(self, module: str) -> bool:
        top = module.partition(".")[0]
        file = getattr(sys.modules.get(top), "__file__", None)
        return top in self._own_names and (not file or self.is_own_file(file))

    def _may_lack(self, module: str) -> bool:
        is_unknown = not PathFinder.find_spec(module.partition(".")[0])
        return self.request["may_lack_modules"] and (is_unknown or self._is_handed_in(module))


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, importer: Importer) -> None:
        super().__init__(name, path)
        self._importer = importer


class _AssignmentLoader(_Loader):
    def get_code(self, fullname: str | None) -> CodeType:
        importer = self._importer
        code: CodeType = marshal.loads(importer.request["code"][self.path[len(importer.root) :]])
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code

    def exec_module(self, module: ModuleType) -> None:
        setattr(module, FILL_NAME, self._importer.placeholders.fill)
        try:
            super().exec_module(module)
        except BaseException as error:
            self._importer.last_error = error
            raise


class _HandInLoader(_Loader):
    def exec_module(self, module: ModuleType) -> None:
        importer = self._importer
        if not importer.has_usual_input():
            return super().exec_module(module)
        path = self.path[len(importer.root) :]
        if path in importer.request["hanging_files"]:
            raise ImportHangsError(path)
        during = "collecting" if importer.placeholders.is_collecting else "testing"
        importer.reporter.send("note", names=[path], message=during)
        try:
            return super().exec_module(module)
        finally:
            importer.reporter.send("note", names=[path], message="imported")
