"""Codewords and messages as intervals."""

from fractions import Fraction
from itertools import pairwise

import numpy as np

from unipred.display import Axis, Boxes, Figure, Label, Mark, Panel, Rule, Slider, Text, grid, lab
from unipred.labs.common import coin
from unipred.universal import coding_intervals, compress

MOST_CODEWORDS = 12
LONGEST_CODEWORD = 8
LONGEST_MESSAGE = 16
UNIT = Axis(
    "position in [0, 1)", limits=(0, 1), ticks={0: "0", 0.25: "¼", 0.5: "½", 0.75: "¾", 1: "1"}
)


def binary_interval(word: str) -> tuple[Fraction, Fraction]:
    """The ends of the interval of numbers whose binary digits begin with ``word``.

    >>> binary_interval("10")
    (Fraction(1, 2), Fraction(3, 4))
    """
    index, parts = int("0" + word, 2), 2 ** len(word)
    return Fraction(index, parts), Fraction(index + 1, parts)


def _rows(name: str, texts: list[str]) -> Axis:
    """An axis with one row for each text, from the top down. Row i is at height -i."""
    ticks = {-float(row): text for row, text in enumerate(texts)}
    return Axis(name, limits=(0.4 - len(texts), 0.6), ticks=ticks)


@lab("Codewords as intervals", words=Text("Codewords", default="0 10 110", limit=120))
def codeword_intervals(words: str) -> Figure | str:
    """The interval of each codeword, with those that overlap picked out."""
    code = words.replace(",", " ").split()
    if not code or set("".join(code)) - {"0", "1"}:
        return "Type words of 0s and 1s with spaces between them, such as 0 10 110."
    if len(code) > MOST_CODEWORDS or max(map(len, code)) > LONGEST_CODEWORD:
        return f"There is room for {MOST_CODEWORDS} words of at most {LONGEST_CODEWORD} bits."
    rows = np.arange(len(code))
    clashes = [(i, j) for i in rows for j in rows if i != j and code[j].startswith(code[i])]
    overlaps = np.isin(rows, clashes)
    left, right = np.array([binary_interval(word) for word in code], dtype=np.float64).T
    marks: list[Mark] = [Rule(x=k / 8, role="muted", dash="dotted") for k in range(1, 8)]
    if (clear := ~overlaps).any():
        at = -rows[clear]
        marks.append(Boxes(left[clear], right[clear], at - 0.35, at + 0.35, label="overlaps none"))
    verdict = "The code is prefix-free."
    if clashes:
        at = -rows[overlaps]
        sides = left[overlaps], right[overlaps], at - 0.2, at + 0.2
        marks.append(Boxes(*sides, label="overlaps another (thin bar)", role="bound"))
        verdict = "Not prefix-free: {} is a prefix of {}.".format(*(code[i] for i in clashes[0]))
    # A bar lies within one half of the unit interval, so its word fits on the other side.
    for row, word in enumerate(code):
        if word[0] == "0":
            marks.append(Label(right[row] + 0.015, -row, word, anchor="start", role="truth"))
        else:
            marks.append(Label(left[row] - 0.015, -row, word, anchor="end", role="truth"))
    # Rows come in fours, so that the bars hold still while the reader types.
    numbers = [str(row + 1) for row in range(len(code) + -len(code) % 4)]
    return Figure(
        Panel(marks, UNIT, _rows("codeword", numbers)),
        caption="Two intervals overlap exactly when one codeword is a prefix of the other.",
        note=f"{verdict} The widths add up to {sum(Fraction(1, 2 ** len(w)) for w in code)}.",
        alt="One bar for each codeword, over the part of the unit interval that it claims.",
    )


@lab(
    "The coder's shrinking interval",
    message=Text("Message", default="00100", limit=120),
    p=Slider("The model's chance of a 1", grid(0.05, 0.95, 0.05), default=0.25),
)
def shrinking_interval(message: str, p: float) -> Figure | str:
    """The nested intervals of a message, to scale and with each magnified to fill its row."""
    symbols = "".join(message.split())
    if not symbols or set(symbols) - {"0", "1"}:
        return "Type a message of 0s and 1s, such as 00100."
    if len(symbols) > LONGEST_MESSAGE:
        return f"There is room for {LONGEST_MESSAGE} symbols, and this message has {len(symbols)}."
    x, model = [int(symbol) for symbol in symbols], coin(p)
    codeword = "".join(str(bit) for bit in compress(x, model))
    nested = [*coding_intervals(x, model), binary_interval(codeword)]
    magnified = [
        [(end - low) / (high - low) for end in inner] for (low, high), inner in pairwise(nested)
    ]

    def panel(ends: object, position: Axis, title: str) -> Panel:
        left, right = np.array(ends, dtype=np.float64).T
        rows = -np.arange(len(left))
        sides = np.array([left, right, rows - 0.35, rows + 0.35])
        marks = [
            Boxes(0, 1, sides[2], sides[3], role="muted", opacity=0.12),
            Boxes(*sides[:, :-1], label="message so far"),
            Boxes(*sides[:, -1:], label="codeword", role="rival"),
        ]
        return Panel(marks, position, _rows("symbol", [*symbols, "code"]), title=title)

    within = Axis("position in the bar above", limits=UNIT.limits, ticks=UNIT.ticks)
    return Figure(
        panel(nested[1:], UNIT, "To scale"),
        panel(magnified, within, "Magnified at each step"),
        caption="Each symbol keeps its share of the interval. The codeword's interval fits inside "
        "the last one.",
        note=f"The codeword is {codeword}, of length {len(codeword)}, and −log R is "
        f"{model.code_length(x):.2f} bits.",
        alt="A stack of bars, one for each symbol, each inside the one above it. The lowest bar "
        "belongs to the codeword.",
    )
