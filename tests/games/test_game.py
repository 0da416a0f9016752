"""The constants of games, against 60-digit values, closed forms and their definitions."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipred.games import ABSOLUTE_LOSS, BOOSTING_LOSS, LOG_LOSS, SQUARE_LOSS, Game, power_loss


def by_miss(cost):
    """The loss that charges ``cost`` of the distance from the prediction to the outcome."""
    return lambda s, t: cost(1 - t if s else t)


def square(s, t):
    return (s - t) ** 2


def log(s, t):
    return -np.log(t if s else 1 - t)


# Game, B, eta0, eta_mixable, lemmas, touching prediction, delta.
REFERENCE = {
    "log2": (LOG_LOSS, 1, 0.69314718056, 0.69314718056, (4, 5), 0, 0.5),
    "log_e": (Game(log), 0.6931471805599, 1, 1, (4, 5), 0, 0.5),
    "square": (SQUARE_LOSS, 0.25, 2, 2, (5,), None, None),
    "brier_two_class": (Game(lambda s, t: 2 * square(s, t)), 0.5, 1, 1, (5,), None, None),
    "spherical": (
        Game(by_miss(lambda u: 1 - (1 - u) / np.hypot(u, 1 - u))),
        0.2928932188135,
        1.4142135624,
        1.4142135624,
        (5,),
        None,
        None,
    ),
    "hellinger": (
        Game(by_miss(lambda u: 1 - np.sqrt(1 - u))),
        0.2928932188135,
        1.4142135624,
        1.4142135624,
        (5,),
        None,
        None,
    ),
    "boosting": (BOOSTING_LOSS, 1, 0.69314718056, 0, (4,), 0, 0.5),
    "power_1.5": (power_loss(1.5), 0.3535533905933, 0.94280904158, 0.94280904158, (5,), None, None),
    "power_2.5": (power_loss(2.5), 0.1767766952966, 3.3941125497, 3.3941125497, (5,), None, None),
    "power_3": (power_loss(3), 0.125, 5.3333333333, 5.3333333333, (5,), None, None),
    "power_3.1": (
        power_loss(3.1),
        0.1166291239421,
        5.7962439686,
        5.7784828273,
        (4,),
        0.2952256,
        0.367685635,
    ),
    "power_3.25": (
        power_loss(3.25),
        0.1051120519067,
        6.5147466184,
        6.4011091965,
        (4,),
        0.199198573,
        0.461981519,
    ),
    "power_3.5": (
        power_loss(3.5),
        0.08838834764832,
        7.8185166535,
        7.3437442245,
        (4,),
        0.116769138,
        0.494713488,
    ),
    "power_4": (power_loss(4), 0.0625, 11.089501089, 9, (4,), 0.0431830606, 0.499934756),
    "power_5": (power_loss(5), 0.03125, 22.180709767, 11.92455532, (4,), 0.00438752798, 0.5),
    "power_6": (power_loss(6), 0.015625, 44.361419556, 14.707592201, (4,), 0.00014126005, 0.5),
    "quartic_x16": (
        Game(lambda s, t: 16 * (s - t) ** 4),
        1,
        0.69309381809,
        0.5625,
        (4,),
        0.0431830606,
        0.499934756,
    ),
    "absolute": (ABSOLUTE_LOSS, 0.5, 0, 0, (), None, None),
}


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_games(name):
    game, b, eta0, eta_mixable, lemmas, touching, delta = REFERENCE[name]
    assert game.minimax_loss == pytest.approx(b, rel=1e-12)
    assert game.minimax_prediction == 0.5
    assert game.lemmas == lemmas
    for got, expected in (game.touching_prediction, touching), (game.delta, delta):
        assert got == (None if expected is None else pytest.approx(expected, rel=1e-7))
    assert (game.eta0, game.eta_mixable) == pytest.approx((eta0, eta_mixable), rel=1e-9)
    for beta, eta in (game.beta0, eta0), (game.beta_mixable, eta_mixable):
        assert beta == (pytest.approx(math.exp(-eta), rel=1e-8, abs=0) if eta else None)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(1.01, 40))
def test_powers_match_the_curvature_formula(p):
    t = np.geomspace(1e-3, 0.5, 50_001)
    rates = (p - 1) / (p * t * (1 - t) * (t ** (p - 1) + (1 - t) ** (p - 1)))
    game = power_loss(p)
    assert game.eta_mixable == pytest.approx(rates.min(), rel=1e-7)
    assert game.eta_mixable <= game.eta0
    if abs(p - 3) > 1e-3:
        assert game.lemmas == ((5,) if p < 3 else (4,))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.sampled_from(["log2", "square", "hellinger", "boosting", "power_3.25", "power_4"]),
    st.floats(-6, 6),
    st.floats(0, 3),
    st.floats(0.75, 3),
    st.booleans(),
)
def test_scaling_shifting_and_relabelling_change_what_they_should(name, size, shift, warp, flip):
    base, b, eta0, eta_mixable, lemmas, _, _ = REFERENCE[name]
    scale = 10**size
    game = Game(lambda s, t: scale * (base.loss(s ^ flip, t**warp) + shift))
    assert game.minimax_loss == pytest.approx(scale * (b + shift))
    assert game.minimax_prediction**warp == pytest.approx(0.5)
    assert (scale * game.eta0, scale * game.eta_mixable) == pytest.approx((eta0, eta_mixable))
    assert game.lemmas == lemmas


@pytest.mark.parametrize(
    ("loss", "eta0", "eta_mixable", "lemmas"),
    [
        (lambda s, t: np.where(s == 1, -np.log(t), -np.log1p(-t)), 1, 1, (4, 5)),
        (lambda s, t: -np.log(1 - abs(s - t)), 1, 1, (4, 5)),
        (lambda s, t: log(s, np.clip(t, 1e-15, 1 - 1e-15)), 1, 1, (4, 5)),
        (lambda s, t: log(s, np.clip(2 * t - 0.5, 0, 1)), 1, 1, (4, 5)),
        (lambda s, t: np.log1p(np.exp((1 - 2 * s) * (20 * t - 10))), 1, 1, (4, 5)),
        (lambda s, t: log(s, t) + square(s, t), 2 / 3, 2 / 3, (5,)),
        (lambda s, t: 1 - math.sqrt(t if s else 1 - t), 2**0.5, 2**0.5, (5,)),
        (lambda s, t: square(s, np.interp(t, [0, 0.4, 0.6, 1], [0, 0.5, 0.5, 1])), 2, 2, (5,)),
        (lambda s, t: square(s, np.interp(t, [0, 0.3, 1], [0, 0.5, 1])), 2, 2, (5,)),
        (lambda s, t: 1 - np.log(1 + (s - 0.5) * (2 * t - 1) - abs(t - 0.5) ** 2.5), 1, 1, (5,)),
        (by_miss(lambda u: np.maximum(0, u - 0.2) ** 2), 2 / 0.36, 2 / 0.36, (5,)),
        (by_miss(lambda u: u * u - 0.01 * np.maximum(0, u - 0.83)), 2, 0, (5,)),
        (by_miss(lambda u: u / (1 - u)), math.log(2), 0, (4,)),
        (by_miss(lambda u: np.maximum(0, u - 0.2)), 0, 0, ()),
        (by_miss(lambda u: np.minimum(u * u, 0.5)), 0, 0, ()),
        (by_miss(lambda u: u + (u - 0.5) ** 4), 0, 0, ()),
        (by_miss(np.sqrt), 0, 0, ()),
    ],
)
def test_losses_as_readers_write_them(loss, eta0, eta_mixable, lemmas):
    game = Game(loss)
    assert (game.eta0, game.eta_mixable) == pytest.approx((eta0, eta_mixable))
    assert game.lemmas == lemmas


@pytest.mark.parametrize(
    ("score", "b", "eta"),
    [
        (lambda p, s: 1 - p[s] / np.linalg.norm(p), 1 - 0.5**0.5, 2**0.5),
        (lambda p, s: 1 - 2 * p[s] + np.sum(p**2), 0.5, 1),
        (lambda p, s: np.log(np.exp(4 * p).sum()) - 4 * p[s], math.log(2), 1),
    ],
)
def test_a_loss_that_sums_over_its_law_is_not_summed_over_an_array(score, b, eta):
    def loss(s, t):
        return score(np.array([1 - t, t]), s)

    game = Game(loss)
    assert (game.minimax_loss, game.eta0, game.eta_mixable) == pytest.approx((b, eta, eta))
    assert game.loss(1, [0.2, 0.7]).tolist() == [loss(1, 0.2), loss(1, 0.7)]
    assert game.loss(0, 0.2) == loss(0, 0.2)


@pytest.mark.parametrize("k", range(1, 13))
def test_a_steep_loss_is_decided_at_its_end(k):
    game = Game(by_miss(lambda u: np.exp(k * u) - 1))
    assert game.eta_mixable == pytest.approx(2 / (1 + math.exp(k)), rel=2e-6)


@pytest.mark.parametrize(
    ("cost", "eta_mixable", "accuracy"),
    [
        (lambda u: np.exp(2 * u - 1), 1 / math.cosh(1), 1e-6),
        (lambda u: u * u + np.maximum(0, u - 0.5), 1, 1e-6),
        (lambda u: np.where(u < 0.7, u * u, 1.4 * u - 0.49), 5 / 3, 1e-4),
        (lambda u: np.interp(u, [0, 0.2, 0.5, 0.8, 1], [0, 0.01, 0.25, 0.7, 3]), 0, 0),
        (lambda u: np.minimum(-np.log(1 - u), 5), 0, 0),
    ],
)
def test_ends_and_kinks_decide_and_beta0_meets_its_definition(cost, eta_mixable, accuracy):
    game = Game(by_miss(cost))
    assert game.eta_mixable == pytest.approx(eta_mixable, rel=accuracy)

    def height(eta):
        losses = game.loss([[0], [1]], np.linspace(0, 1, 20_001))
        return np.exp(eta * (game.minimax_loss - losses)).mean(axis=0).max()

    assert height(game.eta0) < 1 + 1e-9 < height(game.eta0 * 1.001)


@pytest.mark.parametrize(
    ("loss", "cause"),
    [
        (lambda s, t: (1 + s) * square(s, t), "asymmetric"),
        (lambda s, t: (1 + 1e-6 * s) * square(s, t), "asymmetric"),
        (lambda s, t: square(s, 0.9 * t), "asymmetric"),
        (lambda s, t: square(s, t) - 0.1, "negative"),
        (lambda s, t: np.sqrt(t - 0.5), "NaN"),
        (lambda s, t: -s * np.log(t) - (1 - s) * np.log(1 - t), "branch on the outcome"),
        (lambda s, t: -math.log(t if s else 1 - t), "np.log"),
        (lambda s, t: (t > 0.5) != s, "continuous"),
        (lambda s, t: square(s, np.round(t, 2)), "continuous"),
        (by_miss(lambda u: np.where(u > 0.9, np.inf, u * u)), "continuous"),
        (lambda s, t: square(s, 2 * t - 0.5), "monotone"),
        (lambda s, t: 1, "trivial"),
        (by_miss(lambda u: np.maximum(0, u - 0.6)), "trivial"),
        (lambda s, t: np.inf, "infinite"),
    ],
)
def test_a_loss_outside_the_theory_is_refused_at_once(loss, cause):
    with pytest.raises(ValueError, match=cause):
        Game(loss)


def test_what_floats_cannot_settle_is_refused():
    with pytest.raises(ValueError, match="double precision"):
        _ = Game(lambda s, t: log(s, t) ** 2).beta_mixable
    with pytest.raises(ValueError, match="double precision"):
        _ = Game(lambda s, t: square(s, t) + 1e8).beta0
    with pytest.raises(ValueError, match="use eta0"):
        _ = power_loss(20).beta0


@pytest.mark.parametrize("p", [1.5, 2, 3.25, 4, 6])
def test_the_image_is_convex_down_to_the_threshold_only(p):
    def least_turn(beta):
        dx, dy = np.diff(power_loss(p).image(beta, points=2001))
        return np.diff(np.arctan2(dy, dx) % (2 * np.pi)).min()

    assert least_turn(power_loss(p).beta_mixable ** 0.99) > -1e-9
    assert least_turn(power_loss(p).beta_mixable ** 1.05) < -1e-9


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(list(REFERENCE)), st.floats(0, 1), st.floats(0, 2), st.floats(0, 2))
def test_substitution_is_no_worse_than_the_superprediction(name, t, extra0, extra1):
    game = REFERENCE[name][0]
    allowed = game.loss([0, 1], t) + np.array([extra0, extra1])
    assert (game.loss([0, 1], game.substitute(*allowed)) <= allowed * (1 + 1e-9) + 1e-12).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: LOG_LOSS.loss(2, 0.5), "0 or 1"),
        (lambda: LOG_LOSS.loss(1, [0.5, 1.5]), r"prediction\[1\] is 1.5"),
        (lambda: LOG_LOSS.loss(1, np.nan), "prediction is nan"),
        (lambda: LOG_LOSS.image(1), "between 0 and 1"),
        (lambda: SQUARE_LOSS.substitute(0.2, 0.2), "not a superprediction"),
        (lambda: SQUARE_LOSS.substitute(np.nan, 1), "not a superprediction"),
        (lambda: power_loss(0), "p must be"),
        (lambda: power_loss(np.nan), "p must be"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
