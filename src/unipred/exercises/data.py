"""Checks for the exercises of the chapter on real data."""

import math
from collections import Counter
from collections.abc import Iterator

from unipred.data import samples
from unipred.exercises.checking import Case, Check


def _closed_form(x: list[int], size: int, order: int, alpha: float) -> float:
    """The product of the conditionals, gathered context by context into gamma functions."""
    words = [tuple(x[i - order : i + 1]) for i in range(order, len(x))]

    def log_rising(start: float, counts: Counter[tuple[int, ...]]) -> float:
        return sum(math.lgamma(start + t) - math.lgamma(start) for t in counts.values())

    contexts = Counter(word[:-1] for word in words)
    nats = log_rising(size * alpha, contexts) - log_rising(alpha, Counter(words))
    return min(order, len(x)) * math.log2(size) + nats / math.log(2)


def _smoothed_cases() -> Iterator[Case]:
    bases = samples.phage_lambda().symbols[:200].tolist()
    for arguments in [
        ([0, 0, 1], 2, 0, 1.0),
        ([0, 0, 1], 2, 0, 0.5),
        ([0, 1, 0, 1, 0, 1], 27, 1, 0.1),
        ([2], 3, 2, 1.0),
        ([], 2, 1, 1.0),
        (bases, 4, 2, 0.25),
    ]:
        yield Case(arguments, _closed_form(*arguments))


check_smoothed_length = Check(_smoothed_cases)
