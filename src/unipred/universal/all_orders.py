"""PPM's mixture over all orders, exact to rounding.

The orders are mixed in one after another. Three facts make the infinite sum finite and short.

- Once no context repeats, all higher orders are uniform, and their weight has a closed form.
- If a symbol has followed its context c times, no higher order gives it more than
  (c + 1) / (c + D). The product of these bounds shows after which prefixes all the higher orders
  together are lost in rounding, and the work stops at the last prefix where they are not.
- In a long repeat, neighbouring orders have the same counts nearly everywhere, and a whole run of
  them is mixed in at once.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from unipred.arrays import Floats
from unipred.universal.contexts import Groups, Keys, count_by_symbol, in_time_order
from unipred.universal.counting_measure import shares
from unipred.universal.stages import Run, Stage, settled_members
from unipred.universal.weights import order_weight, tail_weight
from unipred.universal.work import Work

# A share of exp(-40) is a fiftieth of the spacing of floats near 1.
NEGLIGIBLE = -40.0
_RUN_LENGTH = 64
# A run pays when at most one position in this many is unsettled, in a long enough sequence.
_RUN_SPARSITY = 16
_RUN_LEAST_SIZE = 4_000
_PASSES_LEFT_GUESS = 8

# Told of each stage, of its share of the mixture so far after each prefix, and of 1 - share.
# Past the end of those arrays the share is negligible.
Observer = Callable[[Stage | Run, Floats, Floats], None]


class _Mixture:
    """The mixture of the stages so far, as the probability that it gives to each symbol."""

    def __init__(self, size: int, observers: Sequence[Observer]) -> None:
        self._observers = observers
        self._weight = 0.0
        self.chances = np.zeros(size)
        self._logs = np.zeros(size)
        self._odds = np.zeros(size + 1)

    def add(self, stage: Stage | Run, logs: Floats) -> None:
        """Mix in a stage, given the logarithms of its probabilities."""
        if self._weight == 0:
            share, rest = np.ones(len(logs)), np.zeros(len(logs))
        else:
            share, rest = shares(self._log_odds(logs, stage.weight))
        self._weight += stage.weight
        reach = len(share)
        chances = self.chances[:reach]
        chances *= rest
        chances += share * stage.chances(reach)
        np.log(chances, out=self._logs[:reach])
        for observer in self._observers:
            observer(stage, share, rest)

    def reach(self, logs: Floats, weight: float) -> int:
        """How many rows a rival with these log probabilities and this weight could affect."""
        final = math.log(weight / self._weight) + logs.sum() - self._logs[: len(logs)].sum()
        return len(logs) if final > NEGLIGIBLE else len(self._log_odds(logs, weight))

    def _log_odds(self, logs: Floats, weight: float) -> Floats:
        """A rival's log odds against the mixture after each prefix, while they matter."""
        size = len(logs)
        odds = self._odds[: size + 1]
        odds[0] = math.log(weight / self._weight)
        # Summing differences keeps the sums small, and so accurate, where the contest is close.
        np.subtract(logs, self._logs[:size], out=odds[1:])
        odds.cumsum(out=odds)
        last = size - int((odds > NEGLIGIBLE)[::-1].argmax())
        return odds[: min(last + 1, size)]


def mix_all_orders(
    symbols: Keys, alphabet_size: int, work: Work, observers: Sequence[Observer]
) -> Floats:
    """The probability that PPM gives to each symbol. The last stage observed is the whole tail."""
    size = len(symbols)
    mixture = _Mixture(size, observers)
    counts = np.arange(size, dtype=np.float64)
    log_numerator, log_denominator = np.log(counts + 1), np.log(counts + alphabet_size)
    order, next_try = 0, 1
    groups, seen = Groups.single(0, size), np.arange(size, dtype=np.int32)
    denominators = log_denominator
    # With one symbol every order is the uniform measure.
    while alphabet_size > 1 and seen.any():
        work.spend(size, _PASSES_LEFT_GUESS, order)
        pairs, matches = count_by_symbol(groups, symbols, size)
        stage = Stage(order, order_weight(order), alphabet_size, groups, seen, matches)
        indices = matches.astype(np.intp)
        numerators, ceilings = log_numerator.take(indices), log_denominator.take(indices)
        logs = numerators - denominators

        run = None
        if size >= _RUN_LEAST_SIZE and order >= next_try and _barely_splits(groups, pairs, size):
            run = _run_from(stage, symbols)
            # A single order follows each run, to see whether the work can stop.
            next_try = order + (_RUN_LENGTH + 1 if run else max(4, order // 4))
        if run is None:
            mixture.add(stage, logs)
            order += 1
            size = mixture.reach(np.subtract(numerators, ceilings, out=logs), tail_weight(order))
            # A context and its symbol make the next position's context, one order higher.
            groups = pairs.repeated(size - 1)
            np.add(groups.positions, 1, out=groups.positions)
            seen = np.concatenate([np.zeros(1, dtype=np.int32), matches[: size - 1]])
            denominators = np.concatenate([log_denominator[:1], ceilings[: size - 1]])
        else:
            work.spend(size + 2 * _RUN_LENGTH * (len(run.rows) + 1_000), _PASSES_LEFT_GUESS, order)
            logs[run.rows] = np.log(run.row_chances)
            mixture.add(run, logs)
            order += _RUN_LENGTH
            groups = run.next_groups()
            seen = in_time_order(groups, groups.ranks(), size)
            denominators = log_denominator.take(seen)

    nothing = np.zeros(size, dtype=np.int32)
    tail = Stage(order, tail_weight(order), alphabet_size, Groups.single(0, 0), nothing, nothing)
    mixture.add(tail, np.full(size, -math.log(alphabet_size)))
    return mixture.chances


def _barely_splits(groups: Groups, pairs: Groups, size: int) -> bool:
    """A cheap sign that a run may pay: few contexts are followed by more than one symbol."""
    before, after = np.count_nonzero(groups.first()), np.count_nonzero(pairs.first())
    unsettled = (after - before) * len(groups) / before
    return bool(unsettled * _RUN_SPARSITY * 8 <= size)


def _run_from(stage: Stage, symbols: Keys) -> Run | None:
    size = len(stage.seen)
    settled = settled_members(stage.groups, size, _RUN_LENGTH)
    if (len(settled) - np.count_nonzero(settled)) * _RUN_SPARSITY > size:
        return None
    return Run(stage, symbols, settled, _RUN_LENGTH)
