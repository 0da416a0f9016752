"""Checks for the exercises of the chapter on how many strings are easy to predict."""

import math
from collections.abc import Iterator

from unipred.exercises.checking import Case, Check


def _critical_rate_cases() -> Iterator[Case]:
    # The golden ratio g has g + 1/g^2 = 2, so it is exp(eta) for the gains 1 and -2.
    golden = math.log((1 + math.sqrt(5)) / 2)
    yield Case(([(-2, 1)],), golden)
    yield Case(([(-math.inf, 1)],), math.log(2))
    yield Case(([(0.25, -0.5), (0, 0)],), 4 * golden)
    yield Case(([(-math.inf, 1), (1, -2), (-1, 0.5)],), golden)
    yield Case(([(math.log2(2 * (1 - t)), math.log2(2 * t)) for t in (0.25, 0.9)],), math.log(2))


check_critical_rate = Check(_critical_rate_cases, tolerance=1e-5)
