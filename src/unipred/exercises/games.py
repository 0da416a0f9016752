"""Checks for the exercises of the chapter on games."""

from collections.abc import Iterator

from unipred.exercises.checking import Case, Check
from unipred.games import SQUARE_LOSS, aggregate


def _square_cases() -> Iterator[Case]:
    for advice, outcomes in [
        ([[0.0, 1.0]] * 3, [1, 1, 0]),
        ([[0.3], [0.9]], [0, 1]),
        ([[0.1, 0.2, 0.9], [0.5, 0.0, 1.0], [0.7, 0.4, 0.2]], [1, 0, 1]),
        ([[0.0, 0.0, 1.0]], [1]),
        # Long enough for weights that are never rescaled to underflow.
        ([[0.0, 1.0]] * 1000, [0, 1] * 500),
    ]:
        yield Case((advice, outcomes), aggregate(SQUARE_LOSS, advice, outcomes, eta=2).tolist())


check_aggregate_square = Check(_square_cases)
