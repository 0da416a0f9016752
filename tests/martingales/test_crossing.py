"""Gains and crossing probabilities, against their definitions in exact fractions."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipred.martingales import conditional_divergence, crossing_probabilities, gain
from unipred.sources import IID, Markov

EIGHTHS = st.integers(0, 8).map(lambda k: Fraction(k, 8))
CHAIN = Markov([[0.9, 0.1], [0.3, 0.7]])


def crossing_by_enumeration(p, rival, c, n):
    """Walk the whole tree of strings, stopping each branch where R/P reaches 2^c."""
    first = [Fraction(0)] * (n + 1)

    def visit(length, ones, true_chance, rival_chance):
        if true_chance == 0:
            return
        if rival_chance >= Fraction(2) ** c * true_chance:
            first[length] += true_chance
        elif length < n:
            q = Fraction(ones + 1, length + 2) if rival == "learner" else rival
            visit(length + 1, ones + 1, true_chance * p, rival_chance * q)
            visit(length + 1, ones, true_chance * (1 - p), rival_chance * (1 - q))

    visit(0, 0, Fraction(1), Fraction(1))
    return [float(total) for total in itertools.accumulate(first)]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(EIGHTHS, EIGHTHS | st.just("learner"), st.integers(-1, 4), st.integers(0, 9))
def test_crossing_matches_enumeration(p, rival, c, n):
    got = crossing_probabilities(float(p), rival if rival == "learner" else float(rival), c, n)
    assert got == pytest.approx(crossing_by_enumeration(p, rival, c, n), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("c", "of_16", "of_32"), [(1, 25621, 1792950512), (3, 4702, 392188056), (8, 4, 5277868)]
)
def test_crossing_matches_integer_counts(c, of_16, of_32):
    chances = crossing_probabilities(0.5, 0.25, c, 32)
    assert (chances[16] * 2**16, chances[32] * 2**32) == (of_16, of_32)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(0, 1), st.floats(0, 1) | st.just("learner"), st.floats(0, 30))
def test_maximal_inequality(p, rival, c):
    chances = crossing_probabilities(p, rival, c, 200)
    assert (np.diff(chances) >= 0).all()
    assert chances[-1] <= 2**-c * (1 + 1e-8)


def test_a_walk_that_cannot_overshoot_meets_the_bound():
    # Each toss doubles or halves the capital, so this is the gambler's ruin.
    assert crossing_probabilities(1 / 3, 2 / 3, 4, 1000)[-1] == pytest.approx(2**-4, rel=1e-10)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((1.5, 0.5, 1, 5), "p must be a probability"),
        ((0.5, math.nan, 1, 5), "rival must be a probability"),
        ((0.5, "laplace", 1, 5), "learner"),
        ((0.5, 0.5, math.nan, 5), "c must be a number of bits, not nan"),
        ((0.5, 0.5, "1", 5), "c must be a number of bits"),
        ((0.5, None, 1, 5), "rival must be a probability"),
        ((0.5, 0.5, 1, 2.5), "integer"),
        ((0.5, 0.5, 1, 10**9), "limit"),
    ],
)
def test_crossing_names_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        crossing_probabilities(*arguments)


def test_gain_is_the_logarithm_of_the_ratio():
    ratios = np.cumprod([0.5 / 0.25, 0.5 / 0.7, 0.5 / 0.3, 0.5 / 0.9])
    assert gain([1, 1, 0, 0], CHAIN, IID([0.5, 0.5])) == pytest.approx(np.log2(ratios))
    assert gain([], CHAIN, CHAIN).shape == (0,)


def test_gain_names_bad_input():
    with pytest.raises(ValueError, match=r"x\[1\] is impossible"):
        gain([0, 1, 0], IID([1, 0]), IID([1, 0]))
    with pytest.raises(ValueError, match="share an alphabet"):
        gain([0], CHAIN, IID([0.2, 0.3, 0.5]))


@pytest.mark.parametrize("k", [1, 2, 3])
def test_conditional_divergence_is_a_step_of_the_block_divergence(k):
    model = Markov([[0.5, 0.5], [0.2, 0.8], [0.6, 0.4], [0.9, 0.1]])

    def block(n):
        words = itertools.product([0, 1], repeat=n)
        return sum(2 ** -CHAIN.code_length(w) * -gain(w, CHAIN, model)[-1] for w in words)

    assert conditional_divergence(CHAIN, model, k) == pytest.approx(block(k + 1) - block(k))


def test_conditional_divergence_in_degenerate_cases():
    assert conditional_divergence(CHAIN, CHAIN, 0) == 0
    assert conditional_divergence(CHAIN, Markov([[0.5, 0.5], [1, 0]]), 1) == math.inf
    assert conditional_divergence(IID([1, 0]), Markov([[0.5, 0.5], [1, 0]]), 1) == 1
    with pytest.raises(ValueError, match="limit"):
        conditional_divergence(CHAIN, CHAIN, 64)
