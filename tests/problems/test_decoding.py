import pytest

from problems.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode("Zoë, 李明\r\n".encode(encoding)) == "Zoë, 李明\r\n"


def test_bad_bytes_are_marked():
    assert [decode(each) for each in (b"", b"Zo\xeb!")] == ["", "Zo\ufffd!"]
