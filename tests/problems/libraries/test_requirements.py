from contextlib import ExitStack

import pytest

from problems.faults import Faults
from problems.libraries.requirements import read_requirements
from problems.reading.listing import list_package
from problems.reading.reader import Reader
from problems.reading.tree import build_tree


@pytest.fixture
def read(tmp_path):
    def read(content, **others):
        for name, each in {"requirements": content, **others}.items():
            (tmp_path / f"{name}.txt").write_bytes(each)
        faults = Faults()
        with ExitStack() as closing:
            reader = Reader(
                build_tree(list_package(tmp_path, "", faults, closing)), faults, closing
            )
            libraries = read_requirements(reader, ["requirements.txt"])
        return libraries and libraries.requirements, [*map(str, faults.errors)], faults.warnings

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])  # The last is PowerShell's.
def test_it_is_read_however_it_was_saved(read, encoding):
    text = "# For week 3\r\nnumpy == 2.1 \\\r\n  --hash=sha256:ab\r\n\r\n -r more.txt  # Also\r\n"
    found = read(text.encode(encoding), more=b"pandas[excel]\n-r requirements.txt")
    assert found == (("numpy==2.1", "pandas[excel]"), [], [])


def test_nothing_to_install_needs_no_environment(read):
    assert read(b"# None yet\n") == (None, [], [])


def test_lines_that_are_not_followed_are_named(read):
    found, errors, warnings = read(b"unittest\n-i https://example.org\nsix @ file:///C:/six\n")
    assert (found, errors) == (("six",), [])
    assert [warning.message.split("`")[1] for warning in warnings] == [
        "unittest",
        "-i https://example.org",
        "six @ file:///C:/six",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"six @ https://example.org/six.zip", "names an address"),
        (b"git+https://example.org/six", "is not a library's name"),
        (b"-e .", "is not a library's name"),
        (b"pip install six", "is not a library's name"),
        (b"-r lost.txt", "lost.txt: is missing"),
    ],
)
def test_what_cannot_be_pinned_is_refused(read, line, cause):
    [error] = read(line)[1]
    assert cause in error
