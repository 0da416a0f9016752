"""The best counts for square loss, and the bounds on the lengths that they need."""

import math
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from tests.games.test_counting import REFERENCE
from unipred.games import ABSOLUTE_LOSS, LOG_LOSS, SQUARE_LOSS, Game, power_loss
from unipred.games.counting import count_easy, step_gains
from unipred.games.counting_bounds import fair_bet, flat_gains, mean_excess, necessary_lengths
from unipred.games.counting_square import (
    best_square_count,
    lattice_square_fractions,
    square_ceiling,
)


@pytest.mark.parametrize(("n", "counts"), REFERENCE["square_optimal_counts"].items())
def test_best_counts_reference(n, counts):
    for m, count in counts.items():
        assert best_square_count(int(n), int(m)) == count
        assert count / 2 ** int(n) <= math.exp(-2 * int(m)) * square_ceiling(int(n), int(m))


@cache
def search(n, m, grid):
    """The best count over predictions that are multiples of 1/grid, by plain search."""
    if m <= 0 or m > Fraction(n, 4):
        return 2**n * (m <= 0)
    stakes = [Fraction(j, grid) for j in range(grid // 2 + 1)]
    return max(sum(search(n - 1, m + t * t + s * t, grid) for s in (-1, 1)) for t in stakes)


def test_the_lattice_agrees_with_a_plain_search():
    fractions = lattice_square_fractions(12, 3, grid=8)
    assert fractions.tolist() == [[search(n, m, 8) / 2**n for m in range(4)] for n in range(13)]


@pytest.mark.parametrize("m", ["0", "1/16", "1/4", "3/10", "5/8"])
def test_the_best_count_at_fractional_gains(m):
    for n in range(5):
        assert best_square_count(n, Fraction(m)) == search(n, Fraction(m), 32)
    assert best_square_count(11, Fraction(m)) >= count_easy(SQUARE_LOSS, 0.75, 11, Fraction(m))


def test_the_wedge_reference():
    ratios = lattice_square_fractions(128, 8, grid=64) * np.exp(2 * np.arange(9))
    gains = step_gains(SQUARE_LOSS, np.linspace(0.5, 1, 500))
    for row in REFERENCE["wedge"][:4]:
        m = row["m"]
        assert (ratios[:, m] >= 0.25).argmax() == row["n_grid64"]
        assert ratios[8 * m, m] == pytest.approx(row["ratio_grid_n_8m"])
        assert ratios[2 * m * m, m] == pytest.approx(row["ratio_grid_n_2m2"])
        assert row["n_necessary"] - 1 < necessary_lengths(gains, 2, m, 0.25) <= row["n_grid64"]
    assert (ratios[1:] <= square_ceiling(np.arange(1, 129)[:, None], np.arange(9))).all()


@pytest.mark.parametrize(("name", "slope"), REFERENCE["chernoff_exponent_m_1000_to_4000"].items())
def test_exponents_reference(name, slope):
    z = np.geomspace(1e-9, 0.5, 2000)
    gains, eta0 = {
        "square": (step_gains(SQUARE_LOSS, 0.5 + z), 2),
        "cubic": (step_gains(power_loss(3), 0.5 + z), 16 / 3),
        "gap_2.5": (flat_gains(0.5, z), 1),
        "gap_3.5": (flat_gains(1.5, z), 1),
    }[name]
    short, long = necessary_lengths(gains, eta0, [1000, 4000], 0.25)
    assert math.log(long / short, 4) == pytest.approx(slope, abs=0.005)


@pytest.mark.parametrize("alpha", [1.5, 2, 4])
def test_the_flat_games_have_the_constants_that_they_claim(alpha):
    game = Game(lambda outcome, prediction: 1 - flat_gains(alpha, prediction - 0.5)[outcome])
    assert (game.minimax_loss, game.eta0) == pytest.approx((1, 1), rel=1e-3)


def test_the_touching_prediction_is_the_default_bet():
    assert fair_bet(power_loss(3.25)).length(1) == 186
    assert fair_bet(LOG_LOSS).length(5) == 7
    assert fair_bet(power_loss(6)).c1 == pytest.approx(8 * 64 * math.log(2), rel=0.1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: best_square_count(17, 1), "limit is 16"),
        (lambda: best_square_count(4, -1), "m must"),
        (lambda: lattice_square_fractions(4, 1, grid=5), "even"),
        (lambda: lattice_square_fractions(10**6, 100), "limit"),
        (lambda: square_ceiling(0, 1), "positive"),
        (lambda: fair_bet(SQUARE_LOSS), "does not touch"),
        (lambda: fair_bet(ABSOLUTE_LOSS, 1), "does not touch"),
        (lambda: fair_bet(SQUARE_LOSS, 0.51), "not on the line"),
        (lambda: fair_bet(LOG_LOSS, 0.5), "not on the line"),
        (lambda: mean_excess([0, 0], 0), "positive"),
        (lambda: necessary_lengths([[-2], [1]], 1, 1, theta=0), "theta"),
        (lambda: necessary_lengths([[-2], [1]], 1, 0, theta=0.5), "positive"),
        (lambda: flat_gains(1, 0.6), "z must"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
