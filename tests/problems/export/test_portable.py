"""The validators that leave with a bundled problem agree with the checkers that stay."""

import io
import random
from importlib import import_module
from pathlib import Path

import pytest

import problems.export
from checkers.registry import find_checker
from judge.verification.mutants import mutate
from problems.bundled import BUNDLED_NAMES, bundled_path


def changed_outputs(answer, chance):
    yield from (answer, b"NO\n", b"nie\n", b"YES\n", b"\xef\xbb\xbf" + answer)
    yield from (mutant.output for mutant in mutate(answer))
    for _ in range(40):
        words = answer.split()
        first, second = (chance.randrange(len(words)) for _ in range(2))
        words[first], words[second] = words[second], words[first]
        yield b" ".join(words)


@pytest.mark.parametrize("name", BUNDLED_NAMES)
def test_the_verdicts_agree(name, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(problems.export.__file__).with_name("portable"))
    protocol, portable = import_module("protocol"), import_module(name)
    chance, statuses = random.Random(1), []
    for given in sorted(bundled_path(name).glob("data/*/*.in")):
        monkeypatch.setattr("sys.argv", ["validator", str(given), "", str(tmp_path)])
        for output in changed_outputs(given.with_suffix(".ans").read_bytes(), chance):
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(output)))
            with pytest.raises(SystemExit) as end:
                protocol.validate(portable.check)
            verdict = find_checker(name)(given.read_bytes(), output, None, ()).verdict
            assert end.value.code == {"AC": 42, "WA": 43}[verdict], (given.name, output)
            statuses.append(end.value.code)
    assert min(map(statuses.count, (42, 43))) > 50
