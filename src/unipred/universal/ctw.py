"""Context-tree weighting."""

import numpy as np

from unipred.arrays import Floats
from unipred.checks import as_count
from unipred.universal.contexts import Groups, Keys
from unipred.universal.counting_measure import CountingMeasure, shares
from unipred.universal.tallies import Tally
from unipred.universal.work import Work

# Every level of the tree is held at once, at 8 bytes for each position whose context repeats.
MAX_POSITIONS_HELD = 2 * 10**8
_LEVEL_OVERHEAD = 1_000


class CTW(CountingMeasure):
    """Context-tree weighting: a mixture over all context trees of at most the given ``depth``.

    Each context has a Krichevsky-Trofimov estimator, which adds 1/2 to every count. A context
    shorter than ``depth`` gives half its weight to its own estimator and half to the product of
    its extensions. The past before the first symbol is all zeros. Depth 0 is the estimator alone.

    Time and memory grow as n times the depth, and less where long contexts do not repeat; more
    than 200 million repeated contexts in all are refused. ``work_limit`` is as for ``PPM``.
    With thousands of symbols, ``predict`` is far slower than ``surprisal`` if contexts of different
    lengths often disagree, since it then works out those laws in full, a few at a time.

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
            pieces, depth = levels.pop(), len(levels)
            work.spend(sum(map(len, pieces)), depth, depth)
            for piece in pieces:
                groups = Groups(piece.positions.astype(np.intp), piece.labels)
                rows, seen = groups.positions, groups.ranks()
                matches = groups.ranks_among_equals(symbols.take(rows))
                own = (matches + self._prior) / (seen + self.alphabet_size * self._prior)
                deeper = chances.take(rows)
                if depth == self.depth:
                    share, rest = np.ones(len(rows)), np.zeros(len(rows))
                else:
                    share, rest = shares(_earlier_sums(np.log(own / deeper), groups))
                chances[rows] = share * own + rest * deeper
                if tally is not None:
                    tally.blend(groups, seen, share, rest)
        return chances

    def _levels(self, symbols: Keys, work: Work) -> list[list[Groups]]:
        """The groups of the repeated contexts of each length, while there are any."""
        size = len(symbols)
        # Clipped to this, every index before the start reads a 0.
        padded = np.concatenate([np.zeros(1, dtype=symbols.dtype), symbols])
        pieces = Groups.single(0, size).repeated(size).pieces()
        levels: list[list[Groups]] = []
        held = 0
        while pieces:
            depth, members = len(levels), sum(map(len, pieces))
            held += members + _LEVEL_OVERHEAD
            if held > MAX_POSITIONS_HELD:
                raise ValueError(
                    f"CTW of depth {self.depth} would hold more than {MAX_POSITIONS_HELD:,} "
                    "repeated contexts; lower the depth or shorten the sequence"
                )
            levels.append([Groups(p.positions.astype(np.int32), p.labels) for p in pieces])
            if depth == self.depth:
                break
            work.spend(members, 2 * self.depth - depth, depth)
            longer = (p.split(padded.take(p.positions - depth, mode="clip")) for p in pieces)
            pieces = [piece for groups in longer for piece in groups.repeated(size).pieces()]
        return levels


def _earlier_sums(values: Floats, groups: Groups) -> Floats:
    """For each member, the sum of ``values`` over the earlier members of its group."""
    starts = groups.first().nonzero()[0]
    steps = np.empty(len(values))
    steps[0], steps[1:] = 0, values[:-1]
    # Cancel each group's total where the next begins, lest its size swamp the next one's digits.
    steps[starts[1:]] -= np.add.reduceat(values, starts)[:-1]
    sums = steps.cumsum()
    return sums - sums[starts].repeat(np.diff(starts, append=len(values)))
