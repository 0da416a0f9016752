"""Trying a reader's function on several cases, and saying how it went."""

import copy
import math
import reprlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

_brief = reprlib.Repr()
_brief.maxlist = _brief.maxtuple = _brief.maxdict = 16
_brief.maxstring = _brief.maxother = _brief.maxlong = 70


@dataclass(frozen=True)
class Case:
    """The ``arguments`` of one call, and the value that it should return."""

    arguments: tuple[Any, ...]
    expected: Any


@dataclass(frozen=True)
class Report:
    """The outcome of a check. Its ``repr`` is what the reader sees."""

    cases: int
    failures: Sequence[str]
    started: bool = True

    @property
    def passed(self) -> bool:
        """Whether every case gave what was expected."""
        return not self.failures

    def __repr__(self) -> str:
        if self.passed:
            return f"Correct: all {self.cases} cases pass."
        if not self.started:
            return f"Not solved yet: the function returns nothing. For example:\n{self.failures[0]}"
        return "\n".join([f"{len(self.failures)} of {self.cases} cases fail:", *self.failures])


class Check:
    """Called with the reader's function, it tries each case and returns a Report.

    Numbers must agree to within ``tolerance``, relatively; integers and text exactly. Lists, tuples
    and arrays count as the same kind of thing.
    """

    def __init__(self, cases: Callable[[], Iterable[Case]], tolerance: float = 1e-9) -> None:
        self.cases = cases
        self.tolerance = tolerance

    def __call__(self, answer: Callable[..., Any]) -> Report:
        if not callable(answer):
            raise TypeError(f"pass the function itself, without calling it; got {_show(answer)}")
        cases = list(self.cases())
        failures, started = [], False
        for case in cases:
            try:
                got = answer(*copy.deepcopy(case.arguments))
            except Exception as error:
                started, outcome = True, f"but it raised {type(error).__name__}: {error}"
            else:
                started |= got is not None and got is not ...
                if _agree(_plain(got), _plain(case.expected), self.tolerance):
                    continue
                outcome = f"got {_show(got)}"
            call = f"{getattr(answer, '__name__', 'f')}({', '.join(map(_show, case.arguments))})"
            failures.append(f"  {call}\n    expected {_show(case.expected)}\n    {outcome}")
        return Report(len(cases), failures, started)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _show(value: Any) -> str:
    def rounded(item: Any) -> Any:
        if isinstance(item, list):
            return [rounded(part) for part in item]
        return float(f"{item:.10g}") if isinstance(item, float) else item

    return _brief.repr(rounded(_plain(value)))


def _agree(got: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, list):
        return (
            isinstance(got, list)
            and len(got) == len(expected)
            and all(_agree(*pair, tolerance) for pair in zip(got, expected, strict=True))
        )
    if isinstance(got, Real) and isinstance(expected, Real) and not isinstance(expected, int):
        return math.isclose(got, expected, rel_tol=tolerance, abs_tol=1e-12)
    return bool(got == expected)
