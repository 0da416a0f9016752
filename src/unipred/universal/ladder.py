"""The contexts of a sequence, climbed one order at a time."""

import numpy as np

from unipred.universal.contexts import Groups, Keys, split_and_count
from unipred.universal.stages import Stage
from unipred.universal.weights import order_weight


class Ladder:
    """Positions grouped by their contexts of the current ``order``.

    Splitting the groups by symbol gives the counts of this order. It also gives the groups of the
    next: a context and its symbol make the context, one symbol longer, of the next position.
    """

    def __init__(self, symbols: Keys, alphabet_size: int) -> None:
        self._symbols = symbols
        self._alphabet_size = alphabet_size
        self._size = len(symbols)
        self.order = 0
        self._pieces = [Groups.single(0, self._size)]
        self._pairs: list[Groups] = []
        # The last count's new groups for each old one, times the share of positions in groups.
        self.split_share = 1.0
        self._seen = np.arange(self._size + 1, dtype=np.int32)
        # Stored one place late, so that the matches of this order are the next order's seen.
        self._matches = np.zeros(self._size + 1, dtype=np.int32)

    def has_repeats(self) -> bool:
        """Whether any context of this order occurs twice."""
        return any(not piece.first().all() for piece in self._pieces)

    def count(self, keep_groups: bool) -> Stage:
        """The counts of this order. They are valid until the next step or jump.

        Without ``keep_groups`` the stage lists no groups, and their memory is used again at once.
        """
        kept = self._pieces.copy() if keep_groups else []
        members = sum(map(len, self._pieces))
        # All the symbols are read first, so that they need not share the cache with the counts.
        held = [self._symbols.take(piece.positions) for piece in self._pieces]
        matches = self._matches[1 : self._size + 1]
        matches.fill(0)
        self._pairs = []
        while self._pieces:
            self._pairs += split_and_count(self._pieces.pop(), held.pop(), matches)
        weight, seen = order_weight(self.order), self._seen[: self._size]
        stage = Stage(self.order, weight, self._alphabet_size, kept, seen, matches)
        # Each group has one member whose count is 0.
        before = members - int(np.count_nonzero(seen))
        after = members - (self._size - stage.words)
        self.split_share = (after - before) * members / (before * self._size)
        return stage

    def step(self, size: int) -> None:
        """After a count, go up one order, and keep only the first ``size`` positions."""
        self.order += 1
        self._size = size
        self._seen, self._matches = self._matches, self._seen
        while self._pairs:
            groups = self._pairs.pop().repeated(size - 1)
            np.add(groups.positions, 1, out=groups.positions)
            if len(groups):
                self._pieces.append(groups)

    def jump(self, order: int, groups: Groups) -> None:
        """Go up to an order whose groups are known."""
        self.order = order
        self._pieces = groups.pieces()
        self._seen.fill(0)
        self._seen[groups.positions] = groups.ranks()
