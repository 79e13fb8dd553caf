"""Imports `serving` from a bundle, since the sandbox checks each path that a search would try."""

import importlib
import marshal
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType

Bundle = dict[str, tuple[str, bytes]]  # By a module's name, its file and its marshalled code.

_bundle: Bundle = {}


def main() -> None:
    _bundle.update(marshal.loads(Path(sys.argv.pop(1)).read_bytes()))
    sys.meta_path.insert(0, finder := _Finder())
    serving = importlib.import_module(".serving", __package__)
    sys.meta_path.remove(finder)
    _bundle.clear()
    serving.main()


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _bundle:
            return None
        file, _ = _bundle[name]
        return spec_from_file_location(name, file, loader=_Loader(name, file))


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        if fullname not in _bundle:
            return super().get_code(fullname)
        code: CodeType = marshal.loads(_bundle[fullname][1])
        return code
