"""The library of *Universal Coding and Prediction*.

Symbols are the integers 0..D-1, information is in bits, and randomness comes from a ``seed``.
"""

import importlib
from typing import Any

_HOMES = {
    "unipred.measure": ["Measure"],
    "unipred.information": ["entropy", "divergence", "l1_distance"],
    "unipred.sources": ["Source", "IID", "Markov", "HiddenMarkov", "Rotation", "Mixture"],
    "unipred.universal": [
        "PPM",
        "empirical_entropy",
        "CTW",
        "lz78_phrases",
        "lz78_code_length",
        "compress",
        "decompress",
    ],
    "unipred.games": [
        "Game",
        "LOG_LOSS",
        "SQUARE_LOSS",
        "ABSOLUTE_LOSS",
        "BOOSTING_LOSS",
        "power_loss",
        "aggregate",
    ],
    "unipred.games.counting": ["count_easy"],
    "unipred.data": ["encode", "read"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module 'unipred' has no attribute {name!r}")
