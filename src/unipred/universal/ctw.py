"""Context-tree weighting."""

import numpy as np

from unipred.arrays import Floats
from unipred.checks import as_count
from unipred.universal.contexts import Groups, Keys, count_matches
from unipred.universal.counting_measure import CountingMeasure, shares
from unipred.universal.tallies import Tally
from unipred.universal.work import Work

# Every level of the tree is held at once, at 8 bytes for each position whose context repeats.
MAX_POSITIONS_HELD = 2 * 10**8


class CTW(CountingMeasure):
    """Context-tree weighting: a mixture over all context trees of at most the given ``depth``.

    Each context has a Krichevsky-Trofimov estimator, which adds 1/2 to every count. A context
    shorter than ``depth`` gives half its weight to its own estimator and half to the product of
    its extensions. The past before the first symbol is all zeros. Depth 0 is the estimator alone.

    Time and memory grow as n times the depth, and less where long contexts do not repeat; more
    than 200 million repeated contexts in all are refused. ``work_limit`` is as for ``PPM``.

    >>> round(2 ** -CTW(2, depth=0).code_length([0, 0]), 6)  # 1/2 times 3/4
    0.375
    >>> CTW(2, depth=3).predict([0, 1] * 10)[-4:].tolist()
    [1, 0, 1, 0]
    """

    _prior = 0.5

    def __init__(self, alphabet_size: int, depth: int, *, work_limit: int | None = None) -> None:
        super().__init__(alphabet_size, work_limit)
        self.depth = as_count(depth, "depth")

    def __repr__(self) -> str:
        return f"CTW({self.alphabet_size}, depth={self.depth})"

    def _chances(self, symbols: Keys, work: Work, tally: Tally | None = None) -> Floats:
        levels = self._levels(symbols, work)
        # A context met only once predicts uniformly, and so do all its extensions.
        chances = np.full(len(symbols), 1 / self.alphabet_size)
        while levels:
            held, depth = levels.pop(), len(levels)
            work.spend(len(held), depth, depth)
            rows = held.positions.astype(np.intp)
            groups = Groups(rows, held.labels)
            members = Groups(np.arange(len(rows), dtype=np.intp), held.labels)
            matches = count_matches(members, symbols.take(rows))
            seen = groups.ranks()
            own = (matches + self._prior) / (seen + self.alphabet_size * self._prior)
            deeper = chances.take(rows)
            if depth == self.depth:
                share, rest = np.ones(len(rows)), np.zeros(len(rows))
            else:
                share, rest = shares(_earlier_sums(np.log(own / deeper), groups))
            chances[rows] = share * own + rest * deeper
            if tally is not None:
                tally.fade(rows, rest)
                tally.add(groups, rows, seen, share)
        return chances

    def _levels(self, symbols: Keys, work: Work) -> list[Groups]:
        """The groups of the repeated contexts of each length, while there are any."""
        size = len(symbols)
        padded = np.concatenate([np.zeros(1, dtype=symbols.dtype), symbols])
        groups = Groups.single(0, size).repeated(size)
        levels: list[Groups] = []
        held = 0
        while len(groups):
            depth = len(levels)
            held += len(groups) + 1_000
            if held > MAX_POSITIONS_HELD:
                raise ValueError(f"depth {self.depth} is too great for so repetitive a sequence")
            levels.append(Groups(groups.positions.astype(np.int32), groups.labels))
            if depth == self.depth:
                break
            work.spend(len(groups), 2 * self.depth - depth, depth)
            groups = groups.split(padded.take(groups.positions - depth, mode="clip")).repeated(size)
        return levels


def _earlier_sums(values: Floats, groups: Groups) -> Floats:
    """For each member, the sum of ``values`` over the earlier members of its group."""
    starts = groups.first().nonzero()[0]
    steps = np.empty(len(values))
    steps[0], steps[1:] = 0, values[:-1]
    # Cancel each group's total where the next begins, lest its size swamp the next one's digits.
    steps[starts[1:]] -= np.add.reduceat(values, starts)[:-1]
    sums = steps.cumsum(out=steps)
    return sums - sums[starts].repeat(np.diff(starts, append=len(values)))
