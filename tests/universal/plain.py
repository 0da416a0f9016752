"""Slow, plain versions of the measures, written straight from their definitions."""

import math
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np

NORMALISER = 6 / math.pi**2


def occurrences(word, x, end):
    """How often ``word`` occurs in the first ``end`` symbols; ``end`` may be -1."""
    return sum(x[i : i + len(word)] == word for i in range(end - len(word) + 1))


def ppm_of_order(x, size, k):
    value = Fraction(1, size ** min(k, len(x)))
    for i in range(k, len(x)):
        value *= Fraction(
            occurrences(x[i - k : i + 1], x, i) + 1, occurrences(x[i - k : i], x, i - 1) + size
        )
    return value


def ppm_rational_part(x, size):
    """The rational r for which PPM(x) = size**-n + 6 r / pi**2."""
    uniform = Fraction(1, size ** len(x))
    return sum((ppm_of_order(x, size, k) - uniform) / (k + 1) ** 2 for k in range(len(x)))


def ppm(x, size):
    return size ** -len(x) + NORMALISER * float(ppm_rational_part(x, size))


def ppm_tables(x, size):
    """The conditionals, and the posterior with the tail last. No order is skipped."""
    n = len(x)
    contexts = dict.fromkeys(range(n + 1), 0)
    laws, weights = [], []
    while True:
        counts = defaultdict(lambda: np.ones(size))
        law = np.ones((n + 1, size))
        for i, context in contexts.items():
            law[i] = counts[context]
            if i < n:
                counts[context][x[i]] += 1
        laws.append(law / law.sum(axis=1, keepdims=True))
        if len(counts) == len(contexts):
            weights.append(1 - math.fsum(weights))
            break
        weights.append(NORMALISER / len(laws) ** 2)
        names = {}
        contexts = {
            i + 1: names.setdefault((context, x[i]), len(names))
            for i, context in contexts.items()
            if i < n
        }
    laws = np.array(laws)
    logs = np.zeros((len(laws), n + 1), dtype=np.longdouble)
    logs[:, 1:] = np.log(laws[:, np.arange(n), x].astype(np.longdouble)).cumsum(axis=1)
    posterior = np.exp((logs - logs.max(axis=0)).astype(float)) * np.array(weights)[:, None]
    posterior /= posterior.sum(axis=0)
    return np.einsum("ki,kia->ia", posterior, laws), posterior.T


def ctw(x, size, depth):
    padded = (0,) * depth + tuple(x)

    def weighted(context):
        followers = [
            padded[i] for i in range(depth, len(padded)) if padded[i - len(context) : i] == context
        ]
        own, counts = Fraction(1), Counter()
        for t, symbol in enumerate(followers):
            own *= Fraction(2 * counts[symbol] + 1, 2 * t + size)
            counts[symbol] += 1
        if len(context) == depth or not followers:
            return own
        return (own + math.prod(weighted((a, *context)) for a in range(size))) / 2

    return weighted(())
