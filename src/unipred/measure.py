"""The interface that every probability measure on sequences offers."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from unipred.arrays import Floats, Ints
from unipred.checks import as_symbols

TIE_TOLERANCE = 1e-12


def most_probable(laws: Floats) -> Ints:
    """The most probable symbol of each row; ties, up to rounding, go to the smallest."""
    near_best = laws >= laws.max(axis=-1, keepdims=True) * (1 - TIE_TOLERANCE)
    return near_best.argmax(axis=-1).astype(np.int64)


class Measure(ABC):
    """A probability measure on sequences of the symbols ``0..alphabet_size-1``.

    A subclass sets ``alphabet_size`` and writes ``_conditionals``. It may also override
    ``_surprisal`` and ``_predict`` where it can avoid the full table. All three receive a checked
    int64 array, which they must not change.
    """

    alphabet_size: int

    def surprisal(self, x: ArrayLike) -> Floats:
        """Shape (n,): -log2 of each symbol's probability given those before it.

        It is ``inf`` from an impossible symbol on, and never NaN.
        """
        return self._surprisal(as_symbols(x, self.alphabet_size))

    def code_length(self, x: ArrayLike) -> float:
        """-log2 of the probability of ``x``; 0 for the empty sequence."""
        return float(self.surprisal(x).sum())

    def conditionals(self, x: ArrayLike) -> Floats:
        """Shape (n+1, D): row i is the law of the next symbol after ``x[:i]``.

        Rows are uniform once an impossible symbol has passed.
        """
        return self._conditionals(as_symbols(x, self.alphabet_size))

    def predict(self, x: ArrayLike) -> Ints:
        """Shape (n+1,): the most probable next symbol after each prefix of ``x``.

        Ties, up to rounding, go to the smallest symbol.
        """
        return self._predict(as_symbols(x, self.alphabet_size))

    @abstractmethod
    def _conditionals(self, x: Ints) -> Floats: ...

    def _surprisal(self, x: Ints) -> Floats:
        chances = self._conditionals(x)[np.arange(len(x)), x]
        with np.errstate(divide="ignore"):
            bits = 0.0 - np.log2(chances)
        bits[np.logical_or.accumulate(chances == 0)] = np.inf
        return bits

    def _predict(self, x: Ints) -> Ints:
        return most_probable(self._conditionals(x))
