"""Checks for the exercises of the chapter on Azuma's inequality."""

from collections.abc import Iterator

import numpy as np

from unipred.exercises.checking import Case, Check
from unipred.sources import Markov


def _surprise_cases() -> Iterator[Case]:
    for x, p0, p1 in [
        ([0, 1], 0.1, 0.7),
        ([1, 1, 0, 0, 1], 0.1, 0.7),
        ([0, 1, 1, 0], 0.5, 0.5),
        ([1, 0, 1, 0, 1], 1.0, 0.0),
        ([1], 0.2, 0.4),
    ]:
        chances = Markov([[1 - p0, p0], [1 - p1, p1]]).conditionals(x)[1:-1, 1]
        yield Case((x, p0, p1), np.cumsum(x[1:] - chances).tolist())


check_surprise_sums = Check(_surprise_cases)
