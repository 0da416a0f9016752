"""Checks on arguments, with errors that name the cause."""

import numpy as np
from numpy.typing import ArrayLike

from unipred.arrays import Floats, Ints


def as_symbols(x: ArrayLike, alphabet_size: int) -> Ints:
    """``x`` as a one-dimensional int64 array of symbols below ``alphabet_size``."""
    values = np.asarray(x)
    if values.ndim != 1 or (values.size and values.dtype.kind not in "biu"):
        raise ValueError("symbols must be a sequence of integers; see unipred.encode")
    if values.size and (values.min() < 0 or values.max() >= alphabet_size):
        raise ValueError(f"symbols must lie in 0..{alphabet_size - 1}; see unipred.encode")
    return values.astype(np.int64, copy=False)


def as_count(value: object, name: str, least: int = 0) -> int:
    """``value`` as a whole number that is at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def as_law(p: ArrayLike, name: str) -> Floats:
    """A copy of ``p`` as a probability vector."""
    law = np.array(p, dtype=np.float64)
    if law.ndim != 1 or not (law >= 0).all() or abs(law.sum() - 1) > 1e-9:
        raise ValueError(f"{name} must be a probability vector")
    return law
