"""Labs of the chapter on sources: samples, time averages, and Lévy's and Breiman's theorems."""

import numpy as np

from unipred.display import (
    Axis,
    Cells,
    Choice,
    Figure,
    Line,
    Panel,
    Points,
    Rule,
    Seed,
    Slider,
    grid,
    lab,
    log_spaced,
    running_mean,
    thin,
)
from unipred.labs.common import (
    EXAMPLES,
    binary_chain,
    coin,
    length_axis,
    length_slider,
    source_choice,
)
from unipred.sources import HiddenMarkov, Mixture, Source

SHARE = 0.25
PATHS = 10
ROWS, COLUMNS = 20, 30
FORECASTS_SHOWN = 40
# The stand-in for an infinite past, and how much of it is uncovered.
WHOLE_PAST, UNCOVERED = 1000, 40
LEAST_GAP = 1e-6

FORECAST_AXIS = Axis("forecast: chance of a 1", limits=(-0.06, 1.06))


@lab("Five kinds of source", source=source_choice(), seed=Seed())
def source_gallery(source: str, seed: int) -> Figure:
    """A sample as a picture, beside the source's own forecasts of its first symbols."""
    example = EXAMPLES[source]
    x = example.source.sample(ROWS * COLUMNS, seed=seed)
    picture = Cells(np.arange(COLUMNS + 1), np.arange(ROWS + 1), x.reshape(ROWS, COLUMNS)[::-1])
    times, shown = np.arange(1, FORECASTS_SHOWN + 1), x[:FORECASTS_SHOWN]
    forecasts = example.source.conditionals(shown)[:-1, 1]
    return Figure(
        Panel(
            [picture],
            Axis("time runs along the rows", limits=(0, COLUMNS), ticks={}),
            Axis("a filled cell is a 1", limits=(0, ROWS), ticks={}),
            title=f"{len(x)} symbols",
        ),
        Panel(
            [
                Points(times, shown, label="symbol", role="muted", size=4),
                Line(times, forecasts, label="its forecast"),
            ],
            Axis("time i (symbols)", limits=(0, FORECASTS_SHOWN + 1)),
            FORECAST_AXIS,
            title=f"The first {FORECASTS_SHOWN}",
        ),
        caption="Each forecast uses only the symbols before it. It moves when they say something "
        "about the next.",
        note=f"{example.words}: {x.sum()} of these {len(x)} symbols are 1s.",
        alt="A grid of filled and empty cells, and a curve of forecasts between two rows of dots.",
    )


@lab(
    "Time averages of a chain and of a mixture",
    fresh=Slider(
        "Chain: chance of a fresh toss",
        (0.0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0),
        default=0.4,
    ),
    spread=Slider("Coins' distance from 1/4", grid(0, 0.25, 0.01), default=0.15),
    n=length_slider(),
    seed=Seed(),
)
def time_averages(fresh: float, spread: float, n: int, seed: int) -> Figure:
    """The running share of 1s on paths of two sources, both of which have P(1) = 1/4."""
    if fresh == 0:
        chain: Source = Mixture([coin(0), coin(1)], [1 - SHARE, SHARE])
    else:
        chain = binary_chain(fresh * SHARE, 1 - fresh * (1 - SHARE))
    mixture = Mixture([coin(SHARE - spread), coin(SHARE + spread)], [0.5, 0.5])
    lengths = log_spaced(n, 140)
    panels, ranges = [], []
    for name, source, ergodic in [("Chain", chain, fresh > 0), ("Mixture", mixture, spread == 0)]:
        shares = running_mean(source.sample(n, seed=seed, paths=PATHS), lengths)
        marks = [
            Line(lengths, shares, label=f"{PATHS} paths", faint=True),
            Points(n, shares[:, -1], size=4),
            Rule(y=SHARE, label="P(1) = 1/4"),
        ]
        y = Axis("share of 1s so far", limits=(-0.03, 1.03))
        title = f"{name}: {'ergodic' if ergodic else 'not ergodic'}"
        panels.append(Panel(marks, length_axis(), y, title=title))
        ranges.append(f"{shares[:, -1].min():.3f} to {shares[:, -1].max():.3f}")
    return Figure(
        *panels,
        caption="Given time, the paths settle. On an ergodic source they settle together, on P(1).",
        note=f"At n = {n:,} the chain's shares run from {ranges[0]}, and the mixture's from "
        f"{ranges[1]}.",
        alt="Two panels of jagged curves round a level line. Those of an ergodic source gather "
        "on the line in time, and the others keep to levels above and below it.",
    )


@lab(
    "Uncovering the past",
    source=Choice(
        "Source",
        {"noisy": "Hidden bit seen through noise"}
        | dict(source_choice("markov", "order2", "hidden", "even", "rotation", "mixture").options),
        default="noisy",
    ),
    flip=Slider(
        "Chance that the bit flips", grid(0.01, 0.5, 0.01), default=0.05, only={"source": ["noisy"]}
    ),
    noise=Slider(
        "Noise: chance of a wrong reading",
        grid(0, 0.5, 0.01),
        default=0.25,
        only={"source": ["noisy"]},
    ),
    k=Slider("Symbols uncovered, k", grid(0, UNCOVERED, 1), default=UNCOVERED, play=True),
    seed=Seed(default=1),
)
def lengthening_past(source: str, flip: float, noise: float, k: int, seed: int) -> Figure:
    """The forecast of one fixed symbol from the last 0, 1, ..., k symbols before it."""
    if source == "noisy":
        measure: Source = HiddenMarkov(
            [[1 - flip, flip], [flip, 1 - flip]], [[1 - noise, noise], [noise, 1 - noise]]
        )
    else:
        measure = EXAMPLES[source].source
    past = measure.sample(WHOLE_PAST, seed=seed)
    limit = float(measure.conditionals(past)[-1, 1])
    depths = np.arange(k + 1)
    forecasts = np.array([measure.conditionals(past[WHOLE_PAST - j :])[-1, 1] for j in depths])
    gaps = np.maximum(np.abs(forecasts - limit), LEAST_GAP)
    return Figure(
        Panel(
            [
                Points(-depths[1:], past[::-1][:k], label="symbol", role="muted", size=4),
                Rule(y=limit, label=f"from {WHOLE_PAST:,} symbols"),
                Line(-depths, forecasts, label="from this time on"),
                Points(-k, forecasts[-1]),
            ],
            Axis("time of the oldest symbol seen", limits=(-UNCOVERED - 1, 1)),
            FORECAST_AXIS,
            title="Forecast for time 0",
        ),
        Panel(
            [Line(depths, gaps), Points(k, gaps[-1])],
            Axis("symbols uncovered, k", limits=(-1, UNCOVERED + 1)),
            Axis("distance (10⁻⁶ if smaller)", log=True, limits=(LEAST_GAP / 2, 1)),
            title="Distance from the dashed line",
        ),
        caption="The present stays fixed while the known past grows to the left. The forecast "
        "settles in the end, but a symbol need not bring it closer.",
        note=f"With k = {k} the forecast is {forecasts[-1]:.4f}. With {WHOLE_PAST:,} symbols it is "
        f"{limit:.4f}.",
        alt="A curve that swings near time 0 and flattens on to a dashed line further back, and "
        "its falling distance from that line.",
    )


@lab(
    "A forecaster's confidence",
    source=source_choice("markov", "hidden", "even", "rotation", "mixture", default="rotation"),
    n=length_slider(),
    seed=Seed(),
)
def forecast_confidence(source: str, n: int, seed: int) -> Figure:
    """The probability of the best guess at each step, and its running average."""
    example = EXAMPLES[source]
    forecasts = example.source.conditionals(example.source.sample(n, seed=seed))[:n]
    confidence = np.maximum(forecasts[:, 0], forecasts[:, 1])
    lengths = log_spaced(n)
    averages = running_mean(confidence, lengths)
    marks = [
        # Rounded, so that noise in the last digit does not choose among equal values.
        Points(*thin(confidence.round(9), 80), label="single steps", role="muted", size=4),
        Rule(y=example.accuracy, label="mean given the whole past"),
        Line(lengths, averages, label="average so far"),
    ]
    return Figure(
        Panel(marks, length_axis(), Axis("probability of the best guess", limits=(0.47, 1.03))),
        caption="Single steps need not settle, but their average does. Where steps crowd "
        "together, only the lowest and the highest are drawn.",
        note=f"At n = {n:,} the average is {averages[-1]:.4f}. The dashed line is at "
        f"{example.accuracy:.4f}.",
        alt="Scattered dots for single steps, a curve for their average, and a dashed level line.",
    )
