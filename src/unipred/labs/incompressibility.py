"""The labs of the chapter on Kolmogorov complexity."""

import numpy as np

from unipred.display import Axis, Bars, Choice, Figure, Line, Panel, Points, Rule, Slider, grid, lab
from unipred.labs.typed_bits import bits_box, complaint, without_spaces
from unipred.toy_language import PAD, best_programs, strings_within

INSTRUCTIONS = ("print", "repeat", "zeros", "mirror")
LONGEST_CENSUS = 24
LONGEST_STRING = 60
# Padding leaves all but this many bits of a program free: the constant of the lower bound.
OVERHEAD = len(PAD)


def _input_choice() -> Choice:
    return Choice("Input", {"none": "Nothing", "m": "The number m"}, default="none")


@lab("The shortest toy program", bits=bits_box("0110 0110 0110 0110 0110 0110", rows=2))
def shortest_toy_program(bits: str) -> Figure | str:
    """The shortest program for the typed string that begins with each instruction."""
    if sentence := complaint(bits):
        return sentence
    x = without_spaces(bits)
    programs = best_programs(x)
    name = min(programs, key=lambda name: len(programs[name]))
    best = programs[name]
    marks = [
        Bars([INSTRUCTIONS.index(key) for key in programs], [len(p) for p in programs.values()]),
        Rule(y=len(x), label="length of the string"),
    ]
    shown = best if len(best) <= 32 else f"{best[:32]}…"
    return Figure(
        Panel(
            marks,
            Axis("first instruction", limits=(-0.6, 3.6), ticks=dict(enumerate(INSTRUCTIONS))),
            Axis("shortest program (bits)", limits=(0, max(32, 1.1 * (len(x) + 6)))),
        ),
        caption="A bar under the line is a compression. "
        "An instruction has no bar if it cannot produce the string.",
        note=f"The string has length {len(x):,} and toy complexity {len(best):,}. "
        f"A shortest program is {shown} ({name}).",
        alt="A bar for each instruction that can print the string, and a line at its length.",
    )


@lab(
    "A census of short programs",
    n=Slider("Length n", grid(10, LONGEST_CENSUS, 1), default=20, play=True),
    given=_input_choice(),
)
def toy_census(n: int, given: str) -> Figure:
    """The strings of length n that some program shortens by m bits, for every m."""
    savings = np.arange(1, n)
    counts, places, rows = [], [], []
    for m in savings.tolist():
        strings = strings_within(n, n - m, m if given == "m" else None)
        counts.append(len(strings))
        # One dot for each 1/128 of the line that holds a string.
        occupied = np.diff(np.searchsorted(strings, np.arange(129, dtype=np.int64) << (n - 7)))
        places.append((np.flatnonzero(occupied) + 0.5) / 128)
        rows.append(np.full(len(places[-1]), m))
    covered = savings[n - savings >= OVERHEAD]
    numbers = [
        Bars(savings, counts, label="strings shortened"),
        Line(savings, 2.0 ** (n - savings + 1), label="upper bound", role="bound"),
        Line(covered, 2.0 ** (n - covered - OVERHEAD), label="lower bound, given m", role="rival"),
    ]
    saved = Axis("bits saved m", limits=(0, LONGEST_CENSUS))
    halves = {0: "00…0", 0.5: "10…0", 1: "11…1"}
    return Figure(
        Panel(
            [Points(np.concatenate(places), np.concatenate(rows), size=3)],
            Axis("the strings, in dictionary order", limits=(-0.06, 1.06), ticks=halves),
            saved,
        ),
        Panel(numbers, saved, Axis("number of strings", log=True, limits=(0.5, 2.0**25))),
        caption="Left: where the strings that can be shortened by m bits lie; one dot may stand "
        "for many. Right: how many there are.",
        note=f"Of the {2**n:,} strings, {counts[0]:,} can be shortened at all, "
        f"and {counts[4]:,} by 5 bits or more.",
        alt="Rows of dots that thin out upward, beside falling bars and two parallel bounds.",
    )


@lab(
    "The same programs at every length",
    k=Slider("Longest program k", grid(4, 14, 1), default=10),
    given=_input_choice(),
)
def programs_run_out(k: int, given: str) -> Figure:
    """How many strings of each length n > k have a program of at most k bits."""
    lengths = range(k + 1, LONGEST_STRING + 1)
    counts = [len(strings_within(n, k, n - k if given == "m" else None)) for n in lengths]
    marks = [
        Bars(lengths, counts, label="strings with such a program"),
        Rule(y=2.0 ** (k - OVERHEAD), label="lower bound, given m", role="rival"),
    ]
    return Figure(
        Panel(
            marks,
            Axis("length n (symbols)", limits=(0, LONGEST_STRING + 1)),
            Axis("number of strings", log=True, limits=(0.5, 2.0**12)),
        ),
        caption="At length n, a program of k bits saves m = n − k. With no input, each program "
        "serves one length only. Given m, it can serve them all.",
        note=f"There are {2 ** (k + 1) - 1:,} programs of at most {k} bits, and the bars add up "
        f"to {sum(counts):,}. Of the {len(counts)} lengths, {counts.count(0)} have no string.",
        alt="Bars for the lengths up to 60, and a level line for the lower bound.",
    )
