"""The default comparison beside problemtools' own validator, which `make test` installs."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from checkers.default import check
from checkers.outcome import Verdict

VALIDATOR = Path(__file__).parents[2] / ".tools/problemtools/problemtools/support/default_validator"
CASES = 3000
ALIKE = [
    [b" ", b"\n", b"\r\n", b"\t", b"\v\f", b"  "],
    [b" 1", b" 1.", b" +1.0", b" 1e0", b" .1E1", b" 01", b" 1.2", b" 1.3", b" 1,0", b" 1e"],
    [b" 0", b" -0", b" 1e-9", b" -.2", b" 0.3", b" 1e-999", b" .", b" -"],
    [b" 16", b" 16.25", b" 19.9", b" 20.1", b" -16", b" 1_6", b" 0x10"],
    [b" inf", b" INF", b" nan", b" infinity", b" 1e999", b" 2e999", b" 1e308"],
    [b" yes", b" YES", b" Yes.", b" no", b" \xc3\xa9", b" \xc3\x89", b" \xff", b" yes\0no"],
]
FLAGS = [
    [[], ["case_sensitive"]],
    [[], [], ["space_change_sensitive"]],
    [[], *([f"float_{kind}tolerance", "0.25"] for kind in ("", "absolute_", "relative_"))],
]
# C's scanf takes a bare exponent and hexadecimal for numbers, and its strings end at NUL.
BEYOND_THE_FORMAT = re.compile(rb"\de(?![-+]?\d)|0x|\0")


def random_case(rng):
    kinds = rng.choices(ALIKE, k=rng.randrange(7))
    pieces = [rng.choice(kind) for kind in kinds]
    changed = (
        rng.choice([b"", *kind]) if rng.random() < 0.3 else piece
        for piece, kind in zip(pieces, kinds, strict=True)
    )
    flags = [word for choices in FLAGS for word in rng.choice(choices)]
    return b"".join(changed), b"".join(pieces), flags


def test_it_differs_only_where_the_reference_departs_from_the_format(tmp_path):
    if not VALIDATOR.exists():
        pytest.skip("problemtools is not installed")
    rng, answer_path = random.Random(1), tmp_path / "answer"
    accepted = differing = 0
    for _ in range(CASES):
        output, answer, flags = random_case(rng)
        answer_path.write_bytes(answer)
        argv = [VALIDATOR, "/dev/null", answer_path, tmp_path, *flags]
        theirs = {42: Verdict.AC, 43: Verdict.WA}[subprocess.run(argv, input=output).returncode]
        ours = check(b"", output, answer, flags).verdict
        accepted += ours is Verdict.AC
        if ours is not theirs:
            differing += 1
            assert ours is Verdict.WA, (output, answer, flags)
            assert BEYOND_THE_FORMAT.search(output + b" " + answer), (output, answer, flags)
    print(f"{CASES - differing} of {CASES} agree; {accepted} are accepted")
    assert CASES / 4 < accepted < CASES * 3 / 4
