"""What the labs of several chapters share: the example sources, and the controls for a length."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from unipred.display import Axis, Choice, Slider, one_two_five
from unipred.sources import IID, HiddenMarkov, Markov, Mixture, Rotation, Source

LONGEST = 100_000
# What a lab says in place of a picture when ``is_stuck``.
STUCK = (
    "This chain never leaves the symbol that it starts on, so it has no single stationary law: "
    "it is a mixture of two constant sequences. Move either slider."
)


def coin(p: float) -> IID:
    """Independent bits, each a 1 with chance ``p``.

    >>> coin(0.25).code_length([1, 1])
    4.0
    """
    return IID([1 - p, p])


def binary_chain(p: float, q: float) -> Markov:
    """The chain with P(1|0) = ``p`` and P(1|1) = ``q``; a ValueError if it ``is_stuck``.

    >>> round(binary_chain(0.1, 0.7).entropy_rate, 4)
    0.5721
    """
    return Markov([[1 - p, p], [1 - q, q]])


def is_stuck(p: float, q: float) -> bool:
    """Whether the chain with P(1|0) = ``p`` and P(1|1) = ``q`` never changes its symbol.

    >>> is_stuck(0, 1), is_stuck(1, 0)
    (True, False)
    """
    return p == 0 and q == 1


@dataclass(frozen=True)
class Example:
    """A binary source with the ``words`` that name it. Nothing is computed until it is asked for.

    ``closed_form`` holds the entropy rate and the accuracy where the source can only bracket them.

    >>> round(EXAMPLES["markov"].accuracy, 4)
    0.85
    """

    words: str
    build: Callable[[], Source]
    ergodic: bool = True
    closed_form: tuple[float, float] | None = None

    @cached_property
    def source(self) -> Source:
        """The source itself."""
        return self.build()

    @cached_property
    def entropy_rate(self) -> float:
        """Its entropy rate h, in bits per symbol."""
        return self.closed_form[0] if self.closed_form else self.source.entropy_rate

    @cached_property
    def accuracy(self) -> float:
        """Its accuracy a."""
        return self.closed_form[1] if self.closed_form else self.source.accuracy


# Links to labs hold these keys, so a key keeps its meaning for good.
EXAMPLES = {
    "fair": Example("Fair coin", lambda: coin(0.5)),
    "biased": Example("Biased coin (1/4)", lambda: coin(0.25)),
    "markov": Example("Markov chain", lambda: binary_chain(0.1, 0.7)),
    "order2": Example(
        "Markov chain of order 2", lambda: Markov([[0.9, 0.1], [0.2, 0.8], [0.4, 0.6], [0.7, 0.3]])
    ),
    "hidden": Example(
        "Hidden Markov source",
        lambda: HiddenMarkov([[0.9, 0.1], [0.4, 0.6]], [[0.9, 0.1], [0.2, 0.8]]),
    ),
    # A third of its symbols complete a pair of 1s and are certain; the rest are fair tosses.
    "even": Example(
        "Even process",
        lambda: HiddenMarkov(
            [[0.5, 0.5, 0.0], [0.0, 0.0, 1.0], [0.5, 0.5, 0.0]], [[1, 0], [0, 1], [0, 1]]
        ),
        closed_form=(2 / 3, 2 / 3),
    ),
    "rotation": Example("Golden rotation", lambda: Rotation("golden")),
    "mixture": Example(
        "Mixture of two coins", lambda: Mixture([coin(0.1), coin(0.4)], [0.5, 0.5]), ergodic=False
    ),
}
ERGODIC = tuple(key for key, example in EXAMPLES.items() if example.ergodic)


def source_choice(*keys: str, default: str = "markov") -> Choice:
    """A menu of the examples with these ``keys``, or of all of them.

    >>> source_choice("fair", "markov").options
    {'fair': 'Fair coin', 'markov': 'Markov chain'}
    """
    return Choice("Source", {key: EXAMPLES[key].words for key in keys or EXAMPLES}, default)


def length_slider(default: int = 10_000, longest: int = LONGEST, shortest: int = 1) -> Slider:
    """The slider for the length n, which can play upward.

    >>> length_slider(default=10, longest=20).values
    (1, 2, 5, 10, 20)
    """
    return Slider("Length n", one_two_five(shortest, longest), default=default, play=True)


def length_axis(longest: int = LONGEST, shortest: int = 1) -> Axis:
    """The logarithmic axis of lengths, which holds still while n plays.

    >>> length_axis(1000).limits
    (1, 1000)
    """
    return Axis("length n (symbols)", log=True, limits=(shortest, longest))
