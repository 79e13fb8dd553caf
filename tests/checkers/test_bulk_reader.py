import random

import pytest

from checkers import bulk_reader, tokens
from checkers.reader import Fault, Reader


@pytest.mark.parametrize("block_bytes", [20, 33, 1000])
def test_takes_the_same_numbers_as_the_plain_reader(monkeypatch, block_bytes):
    monkeypatch.setattr(tokens, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(bulk_reader, "BLOCK_BYTES", block_bytes)
    rng = random.Random(block_bytes)
    for _ in range(1500):
        high, count = 10 ** rng.randint(1, 18), rng.randrange(12)
        data = b""
        for _ in range(rng.randrange(12)):
            word = bytearray(
                b"%0*d" % (rng.choice([1, 1, rng.randint(1, 20)]), rng.randint(0, high))
            )
            if rng.random() < 0.1:
                word.insert(rng.randint(0, len(word)), rng.randrange(256))
            data += rng.choice([b" ", b"\r\n", b"\t" * 50]) + word
        plain, bulk = Reader(data, "output"), Reader(data, "output")
        expected, offset = [], 0
        try:
            for _ in range(count):
                expected.append(plain.number("a number", 1, high))
                offset = plain.offset
        except Fault:
            pass
        found = [int(n) for block in bulk_reader.read_numbers(bulk, count, high) for n in block]
        assert (found, bulk.offset) == (expected, offset), data
