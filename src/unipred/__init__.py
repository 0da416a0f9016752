"""The library of *Universal Coding and Prediction*.

Symbols are the integers 0..D-1, information is in bits, and randomness comes from a ``seed``.
"""

from unipred.measure import Measure

__all__ = [
    "Measure",
]
