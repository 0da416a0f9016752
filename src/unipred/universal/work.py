"""Counting the work of a long computation, to report on it and to cap it."""

from unipred import progress

# What a pass costs however short it is, in positions.
_OVERHEAD = 2_000
_SHORTEST_REPORTED = 20_000


class WorkLimitError(ValueError):
    """The exact answer needs more work than the measure's ``work_limit`` allows.

    >>> from unipred.universal import PPM
    >>> try:
    ...     PPM(2, work_limit=10_000).code_length([0] * 5_000)
    ... except WorkLimitError:
    ...     print("too much work")
    too much work
    """


class Work:
    """A meter of the positions visited. It depends on the input alone, never on the clock."""

    def __init__(self, name: str, limit: int | None) -> None:
        self._name = name
        self._limit = limit
        self._done = 0
        self._fraction = 0.0

    def spend(self, positions: int, passes_left: int, order: int) -> None:
        """Pay in advance for a pass over ``positions``; ``passes_left`` may be a guess."""
        cost = positions + _OVERHEAD
        self._done += cost
        if self._limit is not None and self._done > self._limit:
            raise WorkLimitError(
                f"{self._name} passed its work limit of {self._limit:,} steps at order {order}; "
                "give it a shorter sequence or a larger work_limit"
            )
        if positions >= _SHORTEST_REPORTED:
            self._fraction = max(self._fraction, self._done / (self._done + passes_left * cost))
            progress.report(self._fraction, f"{self._name}: counting contexts of order {order}")
