"""Enumeration of all strings, against a plain loop and the lattice counts."""

import math
from itertools import accumulate, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipred.games import BOOSTING_LOSS, LOG_LOSS, SQUARE_LOSS, power_loss
from unipred.games.counting import count_easy
from unipred.games.counting_strategies import all_strings, play_all

GAMES = [LOG_LOSS, SQUARE_LOSS, BOOSTING_LOSS, power_loss(3.25)]


def laplace(past):
    return (sum(past) + 1) / (len(past) + 2)


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_gains_follow_the_definition(game):
    def strategy(past):
        return 1.0 if past == (0, 1) else (1 + 3 * sum(past[:1]) + sum(past[-2:])) / 7

    gains = play_all(game, strategy, 5)
    for i, x in enumerate(product((0, 1), repeat=5)):
        steps = [game.minimax_loss - game.loss(s, strategy(x[:k])) for k, s in enumerate(x)]
        running = list(accumulate(steps, initial=0))
        assert (gains.final[i], gains.peak[i]) == pytest.approx((running[-1], max(running)))


def test_the_two_kinds_of_strategy_agree():
    def vectorised(pasts):
        return (pasts.sum(axis=1) + 1) / (pasts.shape[1] + 2)

    plain, fast = play_all(LOG_LOSS, laplace, 9), play_all(LOG_LOSS, vectorised, 9, vectorised=True)
    assert np.array_equal(plain.final, fast.final)
    assert all_strings(5).tolist() == [list(x) for x in product((0, 1), repeat=5)]


@pytest.mark.parametrize(("game", "prediction"), [(SQUARE_LOSS, 0.6), (LOG_LOSS, 0)])
def test_twenty_symbols_agree_with_the_lattice(game, prediction):
    gains = play_all(game, lambda pasts: prediction, 20, vectorised=True)
    for m in (0, 0.07, 0.5, 1, 1.8, 20):
        assert gains.count_ever(m) == count_easy(game, prediction, 20, m)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(GAMES), st.integers(0, 10**6), st.integers(0, 10), st.floats(0, 3))
def test_no_strategy_beats_the_counting_bound(game, seed, n, m):
    random = np.random.default_rng(seed).random
    gains = play_all(game, lambda pasts: random(len(pasts)).round(1), n, vectorised=True)
    assert gains.count(m) <= gains.count_ever(m) <= 2**n * game.beta0**m * (1 + 1e-8)


def test_gains_that_cancel_count_at_zero():
    # 11 wins of 0.09 and 9 losses of 0.11.
    gains = play_all(SQUARE_LOSS, lambda pasts: 0.6, 20, vectorised=True)
    assert gains.count(0) == sum(math.comb(20, ones) for ones in range(11, 21))


@pytest.mark.parametrize(
    ("strategy", "n", "cause"),
    [
        (laplace, 21, "limit is 20"),
        (0.5, 3, "function"),
        (lambda past: None, 3, "None"),
        (lambda past: sum(past), 3, r"after \(1, 1\)"),
        (lambda past: math.nan, 3, "nan"),
        (lambda past: (0.5, 0.5), 3, "one number"),
    ],
)
def test_bad_strategies_are_named(strategy, n, cause):
    with pytest.raises(ValueError, match=cause):
        play_all(SQUARE_LOSS, strategy, n)
