"""The labs of the chapter on how many strings are easy to predict."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from unipred.display import (
    Axis,
    Band,
    Choice,
    Figure,
    Label,
    Line,
    Mark,
    Panel,
    Points,
    Region,
    Rule,
    Seed,
    Slider,
    grid,
    lab,
    log_spaced,
)
from unipred.games import ABSOLUTE_LOSS, BOOSTING_LOSS, LOG_LOSS, SQUARE_LOSS, Game, power_loss
from unipred.games.counting import easy_fractions, step_gains
from unipred.games.counting_bounds import mean_excess
from unipred.games.counting_strategies import play_all
from unipred.labs.common import length_axis, length_slider

GAMES = {
    "square": ("Square loss", SQUARE_LOSS),
    "log": ("Log loss", LOG_LOSS),
    "power": ("Power 3.25", power_loss(3.25)),
    "boosting": ("Boosting loss", BOOSTING_LOSS),
    "absolute": ("Absolute loss", ABSOLUTE_LOSS),
}
# How far from the line each game's magnified panel reaches.
MAGNIFIED = {"square": 0.004, "log": 0.1, "power": 0.004, "absolute": 0.1}
LONGEST_CENSUS = 16
LONGEST_WALK = 10_000


def game_choice(*keys: str) -> Choice:
    """A menu of the games with these ``keys``; the first is the default."""
    return Choice("Game", {key: GAMES[key][0] for key in keys}, default=keys[0])


def _base_slider(game: str, low: float, high: float, step: float, default: float) -> Slider:
    return Slider("Base β", grid(low, high, step), default=default, only={"game": [game]})


def _image_panel(game: Game, beta: float, *extra: Mark, title: str = "") -> Panel:
    x, y = game.image(beta, points=121)
    centre = beta**game.minimax_loss
    marks = [
        Region([0, x[0], *x, 0], [0, 0, *y, y[-1]]),
        Line(x, y, label="boundary of the image"),
        Line([0, 2 * centre], [2 * centre, 0], label="the line", role="bound"),
        Points(centre, centre, label="centre", role="truth"),
        *extra,
    ]
    across, up = (Axis(f"β to the loss on a {s}", limits=(0, 1.25)) for s in (0, 1))
    return Panel(marks, across, up, title=title, square=True)


def _gap_panel(
    game: Game, beta: float, limits: tuple[float, float], *extra: Mark, title: str
) -> Panel:
    predictions = np.linspace(0, 1, 201)
    excess = 100 * mean_excess(step_gains(game, predictions), -math.log(beta))
    marks = [
        Band(predictions, 0, excess.clip(min=0), role="bound"),
        Line(predictions, excess, label="boundary of the image"),
        Rule(y=0, label="the line", role="bound"),
        *extra,
    ]
    y = Axis("mean factor above 1 (%)", limits=(100 * limits[0], 100 * limits[1]))
    return Panel(marks, Axis("prediction γ", limits=(0, 1)), y, title=title, square=True)


@lab(
    "Slide the image under the line",
    game=game_choice("square", "log", "power", "absolute"),
    beta_square=_base_slider("square", 0.05, 0.3, 0.005, default=0.2),
    beta_log=_base_slider("log", 0.3, 0.7, 0.01, default=0.6),
    beta_power=_base_slider("power", 0.0012, 0.0018, 0.00001, default=0.0017),
    beta_absolute=_base_slider("absolute", 0.05, 0.95, 0.01, default=0.5),
)
def find_beta0(
    game: str, beta_square: float, beta_log: float, beta_power: float, beta_absolute: float
) -> Figure:
    """The image of the superpredictions against the line, at full size and magnified."""
    bases = {"square": beta_square, "log": beta_log, "power": beta_power, "absolute": beta_absolute}
    beta, played, reach = bases[game], GAMES[game][1], MAGNIFIED[game]

    def reaches(threshold: float | None) -> bool:
        return threshold is not None and beta >= threshold * (1 - 1e-9)

    if not reaches(played.beta0):
        verdict = "is not admissible: the image crosses the line"
    elif reaches(played.beta_mixable):
        verdict = "is admissible, and the image is convex"
    else:
        verdict = "is admissible, although the image is not convex"
    return Figure(
        _image_panel(played, beta, title="The image"),
        _gap_panel(played, beta, (-reach, reach), title="Its height above the line"),
        caption="β₀ is the least base at which no part of the image is above the line.",
        note=f"β = {beta:g} {verdict}.",
        alt="A shaded region whose curved edge meets a falling straight line at the diagonal, "
        "and a magnified plot of how far the edge is above or below that line.",
    )


def two_ways_to_meet_the_line() -> Figure:
    """Figures 1 and 2 of Kalnishkan, Vovk and Vyugin, from the power 3.25 and from square loss."""
    power = GAMES["power"][1]
    beta, touching = math.exp(-power.eta0), power.touching_prediction or 0
    centre, delta = beta**power.minimax_loss, power.delta or 0
    left, right = centre - delta, centre + delta
    in_image = [
        Line([left, left, centre], [right, centre, centre], role="muted", faint=True),
        Label([left + 0.07, left + delta / 2], [centre + delta / 2 - 0.05, centre - 0.07], "Δ"),
        Points([left, right], [right, left], label="touching points", role="rival"),
    ]
    in_gap = Points([touching, 1 - touching], 0, label="touching points", role="rival")
    limits, square_beta = (-0.003, 0.001), math.exp(-SQUARE_LOSS.eta0)
    return Figure(
        _image_panel(power, beta, *in_image, title="Touching: power 3.25"),
        _gap_panel(power, beta, limits, in_gap, title="The same, magnified"),
        _image_panel(SQUARE_LOSS, square_beta, title="Contact: square loss"),
        _gap_panel(SQUARE_LOSS, square_beta, limits, title="The same, magnified"),
        caption="Two games at their critical bases. The first touches the line again away from "
        "the centre. The second meets it only at the centre, but very closely.",
        note=f"For the power 3.25 the touching predictions are {touching:.4f} and "
        f"{1 - touching:.4f}, and Δ = {delta:.4f}.",
        alt="Two images under their lines. Magnified, the first gap has three peaks that reach "
        "zero, and the second has one broad, flat peak.",
    )


def _strategy(
    name: str, constant: float, after_zero: float, after_one: float, seed: int
) -> Callable[[NDArray[np.int8]], ArrayLike]:
    random = np.random.default_rng(seed).random
    strategies: dict[str, Callable[[NDArray[np.int8]], ArrayLike]] = {
        "constant": lambda pasts: constant,
        # Before the first bit it behaves as after a 0.
        "last": lambda pasts: np.where(pasts[:, -1:].any(axis=1), after_one, after_zero),
        "laplace": lambda pasts: (pasts.sum(axis=1, dtype=np.int8) + 1) / (pasts.shape[1] + 2),
        "random": lambda pasts: random(len(pasts)),
    }
    return strategies[name]


def _prediction_slider(label: str, strategy: str, default: float) -> Slider:
    return Slider(label, grid(0, 1, 0.05), default=default, only={"strategy": [strategy]})


@lab(
    "Play a strategy on every string",
    game=game_choice("square", "log", "power", "boosting"),
    strategy=Choice(
        "Strategy",
        {
            "constant": "A constant",
            "last": "By the last bit",
            "laplace": "Laplace's rule",
            "random": "A random table",
        },
        default="constant",
    ),
    constant=_prediction_slider("Prediction", "constant", 0.75),
    after_zero=_prediction_slider("After a 0", "last", 0.6),
    after_one=_prediction_slider("After a 1", "last", 0.1),
    n=Slider("Length n", grid(1, LONGEST_CENSUS, 1), default=LONGEST_CENSUS, play=True),
    seed=Seed(label="New table", only={"strategy": ["random"]}),
)
def count_all_strings(
    game: str,
    strategy: str,
    constant: float,
    after_zero: float,
    after_one: float,
    n: int,
    seed: int,
) -> Figure:
    """The fraction of all strings on which the chosen strategy gains m, against the bound."""
    played = GAMES[game][1]
    rule = _strategy(strategy, constant, after_zero, after_one, seed)
    gains = play_all(played, rule, n, vectorised=True)
    most = LONGEST_CENSUS * played.minimax_loss
    targets = np.linspace(0, most, 129)
    ever = np.array([gains.count_ever(m) for m in targets]) / 2**n
    final = np.array([gains.count(m) for m in targets]) / 2**n
    marks = [
        Line(targets, np.exp(-played.eta0 * targets), label="bound β₀ᵐ", role="bound"),
        Line(targets, np.where(ever > 0, ever, np.nan), label="gains m at some step"),
        Line(targets, np.where(final > 0, final, np.nan), label="ends with m", role="rival"),
    ]
    return Figure(
        Panel(
            marks,
            Axis("gain m", limits=(0, most)),
            Axis("fraction of all strings", log=True, limits=(1e-5, 1.5)),
        ),
        caption="Neither curve passes the bound. A curve ends where no string is left.",
        note=f"Of {2**n:,} strings, {gains.count_ever(1):,} reach a gain of 1 and "
        f"{gains.count(1):,} end with it. The bound allows "
        f"{math.floor(2**n * math.exp(-played.eta0) + 1e-6):,}.",
        alt="Two falling staircases beneath a falling straight line, on a logarithmic scale.",
    )


@lab(
    "Absolute loss escapes the bound",
    power=Slider("Power r", grid(1, 2, 0.05), default=1),
    m=Slider("Gain m", grid(1, 10, 1), default=2),
    n=length_slider(default=5000, longest=LONGEST_WALK),
)
def absolute_loss_escapes(power: float, m: int, n: int) -> Figure:
    """Predict 1 until the gain is m, under the loss |s - γ|^r."""
    game, lengths = power_loss(power), log_spaced(n)
    fractions = easy_fractions(game, 1, n, m)[lengths]
    marks: list[Mark] = [Line(lengths, fractions, label="strings that gain m", step=True)]
    note = f"At n = {n:,} the fraction is {fractions[-1]:.3g}. "
    if game.beta0 is None:
        note += "No base is admissible, so there is no bound."
    else:
        marks.append(Rule(y=game.beta0**m, label="bound β₀ᵐ", role="bound"))
        note += f"The bound is {game.beta0**m:.3g}."
    return Figure(
        Panel(marks, length_axis(LONGEST_WALK), Axis("fraction of all strings", limits=(0, 1))),
        caption="At the power 1 the fraction tends to 1. At any higher power it stays under β₀ᵐ.",
        note=note,
        alt="A staircase that rises with the length, towards 1 or towards a level bound.",
    )
