from collections import Counter

import pytest

from checkers.outcome import Verdict

JUNK = [b"0", b"-1", b"+1", b"1.0", b"1e0", b"0_1", b"x", b"\x00", b"\xff", b"NO", b"YES", b"NIE"]
BLANKS = [b" ", b"\n", b"\r\n", b"\t", b"  \n\n", b"\v", b"\f"]


def _mutate(rng, words, width, high):
    """Changes a token or a whole record of `width` tokens, which often leaves a right answer."""
    words = list(words)
    index = rng.randrange(len(words))
    starts = range(len(words) % width, len(words), width) or [0]
    first, second = (slice(start, start + width) for start in rng.choices(starts, k=2))
    match rng.randrange(10):
        case 0:
            words[index] = b"%d" % rng.randint(1, high + 1)
        case 1:
            words[index] = rng.choice(JUNK)
        case 2 if words[index].isdigit():
            words[index] = b"%d" % (int(words[index]) + 2 ** rng.choice([8, 16, 32, 64]))
        case 3:
            del words[index:]
        case 4:
            words.insert(rng.randint(0, len(words)), words[index])
        case 5:
            words[first], words[second] = words[second], words[first]
        case 6:
            words[first] = words[second]
        case 7:
            words[first] = words[first][width // 2 :] + words[first][: width // 2]
        case 8:
            words[first] = [b"%d" % rng.randint(1, high) for _ in range(width)]
        case 9:
            words[index] = b"0" + words[index] if words[index].isdigit() else words[index].lower()
    return words


@pytest.fixture
def hold_against_oracle():
    """Checks mutants of an output, and in the end that both verdicts were well represented."""
    verdicts = Counter()

    def hold(rng, check, test_input, words, oracle, *, width, high, args=()):
        for mutations in (0, 1, 1, 1, 1, 1, 2, 3):
            mutant = [str(word).encode() for word in words]
            for _ in range(mutations):
                mutant = mutant and _mutate(rng, mutant, width, high)
            output = b"".join(rng.choice(BLANKS) + word for word in mutant)
            expected = Verdict.AC if oracle(mutant) else Verdict.WA
            outcome = check(test_input, output, None, args)
            assert outcome.verdict == expected, (test_input, output, outcome)
            verdicts[expected] += 1

    yield hold
    assert min(verdicts[Verdict.AC], verdicts[Verdict.WA]) > verdicts.total() / 10
