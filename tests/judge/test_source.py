import pytest

from judge.source import MAX_SOURCE_BYTES, BadSourceError, checked_source, language_of


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        (b"", "a.c", "empty"),
        (b"\xef\xbb\xbf \r\n", "a.c", "empty"),
        (b"x" * (MAX_SOURCE_BYTES + 1), "a.c", "256 KiB"),
        (b"\x7fELF\0", "a.c", "compiled program"),
        (b"MZ" * MAX_SOURCE_BYTES, "SZA.EXE", "source code instead"),
        (b"%PDF-1.7", "a.py", "PDF"),
        ("print(1)".encode("utf-16")[:-1], "a.py", "damaged UTF-16"),
        ("\r\n".encode("utf-16"), "a.py", "empty"),
        ("print(1)".encode("utf-32"), "a.py", "binary"),
        (("x" * MAX_SOURCE_BYTES).encode("utf-16")[: MAX_SOURCE_BYTES + 1], "a.c", "256 KiB"),
        (("x" * (MAX_SOURCE_BYTES // 2)).encode("utf-16"), "a.c", "256 KiB"),
        (("字" * 100_000).encode("utf-16"), "a.c", "256 KiB"),
    ],
    ids=range(12),
)
def test_what_is_not_source_is_refused_with_the_cause(source, name, cause):
    with pytest.raises(BadSourceError, match=cause):
        checked_source(source, name)


@pytest.mark.parametrize("source", [b"x" * MAX_SOURCE_BYTES, b"MZ = 1", b"// \xbf"], ids=range(3))
def test_odd_but_real_source_passes(source):
    assert checked_source(source, "a.py") == source


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_a_byte_order_mark_becomes_utf8(encoding):
    text = "print('żółć 🙂')\r\n"
    assert checked_source(f"\ufeff{text}".encode(encoding), "a.py") == text.encode()


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("SZA.PAS", "pascal"),
        ("SZA.CPP", "cpp"),
        ("SZA.C", "c"),
        ("sol (1).py", "python3"),
        ("c", None),
    ],
)
def test_the_ending_tells_the_language(machine, name, language):
    extensions = {each.id: each.extensions for each in machine.languages.values()}
    assert language_of(name, extensions) == language
