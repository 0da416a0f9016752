"""Sources of every kind, and their definitions written out plainly."""

from fractions import Fraction
from itertools import pairwise

import numpy as np

from unipred.sources import IID, HiddenMarkov, Markov, Mixture, Rotation


def random_laws(rows, columns, seed=0):
    weights = np.random.default_rng(seed).random((rows, columns)) ** 2
    return weights / weights.sum(axis=1, keepdims=True)


NOISY = HiddenMarkov([[0.9, 0.1], [0.4, 0.6]], [[0.9, 0.1], [0.2, 0.8]])
# Ones come in runs of even length.
EVEN = HiddenMarkov([[0.5, 0.5, 0], [0, 0, 1], [0.5, 0.5, 0]], [[1, 0], [0, 1], [0, 1]])
STICKY = HiddenMarkov([[0.999, 0.001], [0.002, 0.998]], [[0.6, 0.4], [0.35, 0.65]])

SOURCES = {
    "coin": IID([0.3, 0.7]),
    "die with gaps": IID([0, 0.2, 0, 0.3, 0.5, 0]),
    "one symbol": IID([1]),
    "chain": Markov([[0.9, 0.1], [0.3, 0.7]]),
    "alternating chain": Markov([[0.2, 0.8], [0.9, 0.1]]),
    "cycle": Markov([[0, 1, 0], [0, 0, 1], [1, 0, 0]]),
    "transient": Markov([[0.5, 0.25, 0.25], [0, 0.5, 0.5], [0, 1, 0]]),
    "slow chain": Markov(0.997 * np.eye(3) + 0.001),
    "order 3": Markov(random_laws(8, 2)),
    "order 2 of 5": Markov(random_laws(25, 5)),
    "noisy": NOISY,
    "even": EVEN,
    "sticky": STICKY,
    "hidden 6 x 5": HiddenMarkov(random_laws(6, 6), random_laws(6, 5, seed=1)),
    "one state": HiddenMarkov([[1]], [[0.25, 0.75]]),
    "golden": Rotation("golden"),
    "two fifths": Rotation(0.4),
    "coins": Mixture([IID([0.9, 0.1]), IID([0.2, 0.8])], [0.4, 0.6]),
    "medley": Mixture([Rotation("pi"), EVEN, Mixture([IID([1, 0]), Rotation(0.5)])]),
}


def exact(values):
    return np.vectorize(Fraction, otypes=[object])(values)


def probability(source, word):
    """The probability of a word from the definition of its source, in fractions."""
    if isinstance(source, Mixture):
        parts = zip(source.measures, exact(source.weights), strict=True)
        return sum(weight * probability(part, word) for part, weight in parts)
    if isinstance(source, HiddenMarkov):
        joint = exact(source.stationary)
        for symbol in word:
            joint = (joint * exact(source.emission[:, symbol])) @ exact(source.transition)
        return joint.sum()
    if isinstance(source, Markov):
        joint = dict(enumerate(exact(source.stationary)))
        for symbol in word:
            following = {}
            for context, chance in joint.items():
                after = (context * source.alphabet_size + symbol) % len(source.transition)
                step = Fraction(source.transition[context, symbol])
                following[after] = following.get(after, 0) + chance * step
            joint = following
        return sum(joint.values())
    angle = Fraction(source._step, source.period)
    cuts = sorted({-i * angle % 1 for i in range(len(word) + 1)} | {Fraction(1)})
    return sum(
        end - start
        for start, end in pairwise(cuts)
        if all(((start + i * angle) % 1 + angle >= 1) == bit for i, bit in enumerate(word))
    )
