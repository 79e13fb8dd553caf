"""Who in a class holds each fingerprint: how rare a token is, and whom to compare with whom."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from web.core.similarity.fingerprints import KGRAM_LENGTH, Fingerprinted

# In a tiny class, a few who copy are "most of it".
MAX_COPIES = 4
# These three bound the work for each program, whatever the size of the class.
PROBES = 200
NEIGHBOURS = 8
CANDIDATES = 5


class ClassIndex:
    def __init__(self, programs: Sequence[Fingerprinted], starter: Iterable[Fingerprinted]) -> None:
        self._programs = programs
        self._distinct = [np.unique(program.hashes) for program in programs]
        all_hashes = np.concatenate(self._distinct)
        order = np.argsort(all_hashes, kind="stable")
        owners = np.repeat(np.arange(len(programs)), list(map(len, self._distinct)))
        # The owners of one fingerprint stand together in `_owners`.
        self._owners = owners[order]
        self._positions = np.split(np.argsort(order), np.cumsum(list(map(len, self._distinct))))
        self._hashes, self._starts, self._counts = np.unique(
            all_hashes[order], return_index=True, return_counts=True
        )
        size = len(programs) + 1
        self._rarity = np.minimum(1, np.log(size / self._counts) / np.log(size / 2))
        self._rarity[self._counts > max(MAX_COPIES, len(programs) / 2)] = 0
        for given in starter:
            self._rarity[np.isin(self._hashes, given.hashes)] = 0

    def weights(self, number: int) -> NDArray[np.float64]:
        """For each token: 1 if at most two programs have its k-grams, down to 0 if most do."""
        program = self._programs[number]
        if not len(program.hashes):
            return np.zeros(len(program.lines))
        rarity = self._rarity[np.searchsorted(self._hashes, program.hashes)]
        padded = np.pad(rarity, KGRAM_LENGTH - 1, constant_values=1)
        weights: NDArray[np.float64] = sliding_window_view(padded, KGRAM_LENGTH).min(axis=1)
        return weights

    def candidates(self, number: int) -> list[int]:
        """Those who share most of this program's rarest fingerprints."""
        found = np.searchsorted(self._hashes, self._distinct[number])
        rare = np.flatnonzero((self._counts[found] > 1) & (self._rarity[found] > 0))
        probes = rare[np.argsort(self._counts[found[rare]], kind="stable")[:PROBES]]
        start, count = self._starts[found[probes], None], self._counts[found[probes], None]
        # Of many owners, each looks at the next few, so that all of a large ring are linked.
        steps = np.arange(1, NEIGHBOURS + 1)
        positions = start + (self._positions[number][probes, None] - start + steps) % count
        votes = Counter[int](self._owners.take(positions[steps < count].astype(np.intp)).tolist())
        return [candidate for candidate, _ in votes.most_common(CANDIDATES)]
