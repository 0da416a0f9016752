"""Two-sided bounds on what a symbol of a hidden Markov source costs, given the whole past.

An observer who knows less than the whole past pays more, and one who is also told about the
hidden state pays less. Each method below follows one observer of either kind exactly.
"""

import numpy as np

from unipred.arrays import Floats
from unipred.sources.source import Bounds, Cost

# Covers the rounding in a sum of many costs.
_ROUNDING = 1e-13
_MAX_DEPTH = 2000


def cost_bounds(
    stationary: Floats, transition: Floats, emission: Floats, cost: Cost, tolerance: float
) -> Bounds:
    """Bounds at most ``tolerance`` apart, or the closest that a few seconds' work can find."""
    low, high = _by_contexts(stationary, transition, emission, cost, tolerance, 2**23)
    return max(low - _ROUNDING, 0.0), high + _ROUNDING


def _by_contexts(
    stationary: Floats,
    transition: Floats,
    emission: Floats,
    cost: Cost,
    tolerance: float,
    budget: int,
) -> Bounds:
    """Look back over a context, with and without being told the hidden state at its start.

    That state screens off all that came earlier. Contexts grow into the past only where the
    state still matters, so a rare long memory, as in the even process, is cheap.
    """
    states, size = emission.shape
    # chances[s, state, context]: of the context and then the symbol s, from that state.
    chances = emission.T[:, :, None]
    settled_low = settled_high = 0.0
    widest = max(budget // (8 * size * size * states), 1)
    for _ in range(_MAX_DEPTH):
        lows, highs = stationary @ cost(chances), cost(stationary @ chances)
        low, high = settled_low + float(lows.sum()), settled_high + float(highs.sum())
        budget -= chances.size
        # While more digits come almost free, take them.
        goal = tolerance / 1000 if chances.size <= 4096 else tolerance - 2 * _ROUNDING
        if high - low <= goal or budget <= 0:
            break
        gaps = highs - lows
        growing = gaps > tolerance * 1e-5 / len(gaps)
        if np.count_nonzero(growing) > widest:
            growing = gaps > np.partition(gaps, -widest - 1)[-widest - 1]
        if not growing.any():
            break
        settled_low += float(lows[~growing].sum())
        settled_high += float(highs[~growing].sum())
        earlier = transition @ chances[:, :, growing]
        chances = (earlier[:, :, None] * emission[:, :, None]).reshape(size, states, -1)
    return low, high
