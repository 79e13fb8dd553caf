import itertools
import stat
import zipfile
from pathlib import Path

import pytest

from problems.faults import PackageError
from problems.package import read_package
from problems.store import FileStore


class Packages:
    """Builds packages from {path: content}, where a Path is a link and None leaves a file out."""

    def __init__(self, root):
        self.root = root
        self.store = FileStore(root / "store", durable=False)
        self._numbers = itertools.count()

    def folder(self, files):
        folder = self.root / str(next(self._numbers)) / "demo"
        folder.mkdir(parents=True)
        for name, content in files.items():
            path = folder / name
            if content is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            elif content is not None:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    def zip(self, files, method=zipfile.ZIP_DEFLATED):
        path = self.folder({}).with_suffix(".zip")
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                member = zipfile.ZipInfo(name)
                if isinstance(content, Path):
                    member.external_attr = (stat.S_IFLNK | 0o777) << 16
                    content = str(content)
                if content is not None:
                    archive.writestr(member, content, method)
        return path

    def read(self, package, **options):
        path = self.folder(package) if isinstance(package, dict) else package
        return read_package(path, self.store, **options)

    def problem(self, package):
        return self.read(package).problem

    def warnings(self, package):
        return "\n".join(map(str, self.read(package).warnings))

    def errors(self, package):
        with pytest.raises(PackageError) as caught:
            self.read(package)
        return str(caught.value)

    def text(self, digest):
        return self.store.read(digest).decode()

    def pairs(self, problem):
        return [(self.text(test.input), self.text(test.answer)) for test in problem.tests]


@pytest.fixture
def packages(tmp_path):
    return Packages(tmp_path)


@pytest.fixture
def legacy():
    """A Kattis package with nothing to warn of."""
    return {
        "problem.yaml": "name: Double\n",
        "problem_statement/problem.tex": "\\problemname{Twice}\nPrint $2n$.\n",
        "data/sample/1.in": "1\n",
        "data/sample/1.ans": "2\n",
        "data/secret/a.in": "2\n",
        "data/secret/a.ans": "4\n",
        "submissions/accepted/double.py": "print(2 * int(input()))\n",
    }


@pytest.fixture
def modern(legacy):
    return legacy | {
        "problem.yaml": "problem_format_version: 2025-09\nname: Double\n",
        "problem_statement/problem.tex": None,
        "statement/problem.en.md": "Print $2n$.\n",
    }
