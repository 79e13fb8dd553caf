import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems.reading.text import normalise


@pytest.mark.parametrize(
    ("saved", "notice"),
    [
        (b"abc\r\nde\r\n", "line ends"),
        (b"abc\r\r\nde\r\r\n", "line ends"),
        (b"abc\rde\r", "line ends"),
        (codecs.BOM_UTF8 + b"abc\nde\n", "byte order mark"),
        ("abc\r\nde\r\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_tests_are_normalised_with_a_notice(packages, legacy, saved, notice):
    package = packages.read(legacy | {"data/secret/a.in": saved, "data/secret/a.ans": "3\r\n"})
    assert packages.pairs(package.problem)[1] == ("abc\nde\n", "3\n")
    assert any(notice in warning.message for warning in package.warnings)


def test_under_exact_spacing_a_plain_answer_gains_its_last_newline(packages):
    files = {"1.in": "a", "1.out": "a", "2.in": "b\n", "2.out": "", "3.in": "c", "3.out": "c\r"}
    package = packages.read(files | {"adjudge.yaml": "checker_args: space_change_sensitive"})
    assert packages.pairs(package.problem) == [("a", "a\n"), ("b\n", ""), ("c", "c\n")]
    assert "1.out: the last newline was added" in "".join(map(str, package.warnings))


def test_under_exact_spacing_a_kattis_answer_with_no_last_newline_is_named(packages, legacy):
    files = legacy | {"data/secret/a.ans": "4"}
    assert packages.warnings(files) == ""
    files["problem.yaml"] += "validator_flags: space_change_sensitive\n"
    assert packages.warnings(files).startswith("data/secret/a.ans: has no last newline")
    assert packages.pairs(packages.problem(files))[1] == ("2\n", "4")


@pytest.mark.parametrize(
    "content", [b"\0\r\n\1", b"\xff\xfe\0\0\1\2", b"a\rb\n", b"no newline", b"", b"caf\xe9\n"]
)
def test_other_bytes_stay(content):
    changes = set()
    assert b"".join(normalise([content], changes)) == content
    assert not changes


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.text("ab \t", max_size=3), max_size=6), st.integers(1, 5))
def test_where_chunks_end_makes_no_difference(lines, size):
    saved = "".join(f"{line}\r\n" for line in lines).encode()
    chunks = [b"first\r\n", *(saved[at : at + size] for at in range(0, len(saved), size))]
    assert b"".join(normalise(chunks, set())).decode().split("\n") == ["first", *lines, ""]


def test_a_git_lfs_pointer_is_no_test(packages, legacy):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    assert "a.in: is a Git LFS pointer" in packages.errors(legacy | {"data/secret/a.in": pointer})
