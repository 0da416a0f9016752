"""Exact tails against integer arithmetic, and the bounds against exact tails."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipred.martingales import azuma_bound, azuma_radius, chebyshev_bound, coin_tail

quick = settings(derandomize=True, deadline=None, max_examples=80)


def tail_in_fractions(t, p, n):
    far = [k for k in range(n + 1) if abs(k - n * p) >= t]
    return float(sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in far))


@quick
@given(st.integers(0, 300), st.integers(0, 10), st.integers(0, 60))
def test_tail_matches_fractions(t_tenths, p_tenths, n):
    expected = tail_in_fractions(Fraction(t_tenths, 10), Fraction(p_tenths, 10), n)
    assert coin_tail(t_tenths / 10, p_tenths / 10, n) == pytest.approx(expected, rel=1e-11, abs=0)


def test_a_far_tail_keeps_its_digits():
    assert coin_tail(500, 0.5, 1000) == pytest.approx(2.0**-999, rel=1e-10, abs=0)
    expected = tail_in_fractions(600, Fraction(1, 2), 2000)
    assert coin_tail(600, 0.5, 2000) == pytest.approx(expected, rel=1e-10, abs=0)


def test_a_million_tosses_are_nearly_normal():
    expected = math.erfc(999.5 / 500 / math.sqrt(2))
    assert coin_tail(1000, 0.5, 10**6) == pytest.approx(expected, rel=1e-5)


@quick
@given(st.floats(0, 1), st.integers(1, 400))
def test_both_bounds_hold_for_coins(p, n):
    t = np.linspace(0.01, n, 50)
    exact = coin_tail(t, p, n)
    assert (exact <= azuma_bound(t, n / 4) * (1 + 1e-9)).all()
    assert (exact <= chebyshev_bound(t, n * p * (1 - p)) * (1 + 1e-9) + 1e-300).all()


@quick
@given(st.lists(st.floats(0.1, 3), min_size=1, max_size=7), st.integers(0, 1000))
def test_azuma_bounds_the_running_maximum_of_a_dependent_martingale(c, seed):
    rng, n = np.random.default_rng(seed), len(c)
    histories = [w for k in range(n) for w in itertools.product([0, 1], repeat=k)]
    chance_of_one = dict(zip(histories, rng.random(len(histories)), strict=True))
    chances, peaks = [], []
    for x in itertools.product([0, 1], repeat=n):
        p = np.array([chance_of_one[x[:i]] for i in range(n)])
        chances.append(np.where(x, p, 1 - p).prod())
        peaks.append(np.abs(np.cumsum(2 * np.array(c) * (x - p))).max())
    exact = (np.array(peaks) >= np.array(peaks)[:, None]) @ chances
    assert (exact <= azuma_bound(peaks, np.square(c).sum())).all()


@quick
@given(st.floats(1e-200, 1), st.floats(1e-6, 1e12))
def test_radius_inverts_the_bound(delta, v):
    assert azuma_bound(azuma_radius(delta, v), v) == pytest.approx(delta, rel=1e-9, abs=0)


def test_large_integers_do_not_overflow():
    t = np.array([100_000], dtype=np.int32)
    assert azuma_bound(t, 5e9) == pytest.approx(2 / math.e)
    assert chebyshev_bound(t, 1e9) == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (coin_tail, (-1, 0.5, 10), "t must be finite and not negative"),
        (coin_tail, ([1, math.nan], 0.5, 10), "holds nan"),
        (coin_tail, (1, -0.1, 10), "p must be a probability"),
        (coin_tail, (1, 0.5, 10**7), "limit"),
        (azuma_bound, (1, 0), "v must be positive"),
        (azuma_radius, (0, 1), "delta"),
        (chebyshev_bound, (0, 1), "t must be positive"),
        (chebyshev_bound, (1, -1), "variance"),
    ],
)
def test_bad_input_is_named(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
