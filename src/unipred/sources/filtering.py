"""The forward filter of a hidden Markov source, with many blocks of the sequence side by side.

A belief is the law of the hidden state that is about to emit. The sequence is cut into blocks.
Running each block from every state tells the belief at the start of the next, and a second run
from those beliefs gives the answer. States lie along the first axis throughout, blocks along the
last.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unipred.arrays import Floats, Ints
from unipred.measure import possible_length
from unipred.sources.logarithms import log_divide, log_of, log_sum

_Symbols = NDArray[np.integer[Any]]
# A product of three factors of at least this size does not underflow.
_SAFE = 1e-100
# Beliefs whose logarithms all agree this closely differ only by rounding.
_SAME_BELIEF = 2e-14
# Beyond this many states, running from each of them costs more than a plain loop.
_MANY_STATES = 64


class _UnderflowError(Exception):
    """Some possible state has become too unlikely for plain floats."""


class _Plain:
    """A step of the filter on probabilities, which gives up before any could underflow."""

    def __init__(self, transition: Floats, emission: Floats) -> None:
        self._forward, self._emission = transition.T.copy(), emission
        self._check(transition)
        self._check(emission)
        # No entry of a belief is below the least transition probability.
        self._may_fade = bool(transition.min() == 0)

    @staticmethod
    def _check(chances: Floats) -> None:
        if np.count_nonzero(chances < _SAFE) != np.count_nonzero(chances == 0):
            raise _UnderflowError

    def from_logs(self, logs: Floats) -> Floats:
        if ((logs < math.log2(_SAFE) - 1) & (logs > -np.inf)).any():
            raise _UnderflowError
        return np.exp2(logs)

    def to_logs(self, values: Floats) -> Floats:
        return log_of(values)

    def to_chances(self, values: Floats) -> Floats:
        return values

    def step(self, beliefs: Floats, symbols: _Symbols) -> tuple[Floats, Floats]:
        """The next beliefs, and the chance of each symbol. An impossible one leaves zeros."""
        joint = beliefs * self._emission.take(symbols, axis=1)
        chances = joint.sum(axis=0)
        joint /= chances + 1e-300
        beliefs = (self._forward @ joint.reshape(len(joint), -1)).reshape(joint.shape)
        if self._may_fade:
            self._check(beliefs)
        return beliefs, chances


class _Logarithmic:
    """The same step on logarithms: slower, and safe whatever happens."""

    def __init__(self, transition: Floats, emission: Floats) -> None:
        self._transition, self._emission = log_of(transition)[:, :, None], log_of(emission)

    def from_logs(self, logs: Floats) -> Floats:
        return logs

    def to_logs(self, values: Floats) -> Floats:
        return values

    def to_chances(self, values: Floats) -> Floats:
        return np.exp2(values)

    def step(self, beliefs: Floats, symbols: _Symbols) -> tuple[Floats, Floats]:
        joint = beliefs + self._emission.take(symbols, axis=1)
        chances = log_sum(joint)
        present = log_divide(joint, chances).reshape(len(joint), 1, -1)
        return log_sum(present + self._transition).reshape(joint.shape), chances


_Arithmetic = _Plain | _Logarithmic


def forward_filter(
    initial: Floats, transition: Floats, emission: Floats, x: Ints, readout: Floats | None = None
) -> tuple[Floats, Floats]:
    """The surprisals of ``x``, and for each of its n+1 prefixes ``belief @ readout``.

    The second is empty without a ``readout``, and uniform once an impossible symbol has passed.
    """
    try:
        return _run(_Plain(transition, emission), initial, x, readout)
    except _UnderflowError:
        return _run(_Logarithmic(transition, emission), initial, x, readout)


def _run(
    arithmetic: _Arithmetic, initial: Floats, x: Ints, readout: Floats | None
) -> tuple[Floats, Floats]:
    n, states = len(x), len(initial)
    length = n + 1 if states > _MANY_STATES else math.isqrt(n * states // 16) + 1
    blocks = n // length + 1
    # In a narrow type the symbols are quickly rearranged, so that each step reads one row.
    padded = np.zeros(blocks * length, dtype=np.uint8 if x.max(initial=0) < 256 else np.intp)
    padded[:n] = x
    steps = np.ascontiguousarray(padded.reshape(blocks, length).T)

    beliefs = arithmetic.from_logs(_starts(arithmetic, log_of(initial), steps[:, :-1]))
    chances = np.empty((length, blocks))
    width = 0 if readout is None else readout.shape[1]
    laws = np.empty((blocks, length, width))
    for step, symbols in enumerate(steps):
        if readout is not None:
            laws[:, step] = arithmetic.to_chances(beliefs).T @ readout
        beliefs, chances[step] = arithmetic.step(beliefs, symbols)

    bits = arithmetic.to_logs(chances.T.ravel()[:n])
    # A certain symbol's chance can be rounded to just above 1.
    surprisals = np.subtract(0.0, bits.clip(-np.inf, 0.0, out=bits), out=bits)
    possible = possible_length(surprisals)
    surprisals[possible:] = np.inf
    table = laws.reshape(blocks * length, width)[: n + 1]
    table[possible + 1 :] = 1 / max(width, 1)
    return surprisals, table


def _starts(arithmetic: _Arithmetic, initial: Floats, steps: _Symbols) -> Floats:
    """The logarithms of the beliefs before the first of the blocks, and after each."""
    length, blocks = steps.shape
    if blocks == 0:
        return initial[:, None]
    # Most filters forget: the last few symbols lead to one belief, whatever came before them.
    tail = 32
    while 2 * tail <= length:
        ends, chances = _from_every_state(arithmetic, len(initial), steps[-tail:])
        highest = ends.max(axis=1)
        lowest = np.where(chances > -np.inf, ends, np.inf).min(axis=1)
        if (highest <= lowest + _SAME_BELIEF).all():
            return np.column_stack([initial, highest])
        tail *= 3
    ends, chances = _from_every_state(arithmetic, len(initial), steps)
    return _chain(initial, (ends + chances).swapaxes(0, 1))


def _from_every_state(
    arithmetic: _Arithmetic, states: int, steps: _Symbols
) -> tuple[Floats, Floats]:
    """Logarithms of the final belief [state, start, block] and of the chance [start, block]."""
    beliefs = arithmetic.from_logs(log_of(np.eye(states)))[:, :, None]
    totals = np.zeros((states, steps.shape[1]))
    for symbols in steps:
        beliefs, chances = arithmetic.step(beliefs, symbols[None])
        totals += arithmetic.to_logs(chances)
    return arithmetic.to_logs(beliefs), totals


def _chain(initial: Floats, transfers: Floats) -> Floats:
    """Carry a belief through the matrices ``transfers[start, end, block]``, all in logarithms."""
    states, _, blocks = transfers.shape
    beliefs = np.empty((states, blocks + 1))
    if blocks < 4 or states > 12:
        beliefs[:, 0] = initial
        for block in range(blocks):
            beliefs[:, block + 1] = _carry(beliefs[:, block], transfers[:, :, block])
        return beliefs
    # Halve the problem by multiplying neighbours, then fill in the beliefs between them.
    left, right = transfers[:, :, : blocks - 1 : 2], transfers[:, :, 1::2]
    pairs = log_sum(left.swapaxes(0, 1)[:, :, None] + right[:, None])
    beliefs[:, ::2] = _chain(initial, log_divide(pairs, pairs.max(axis=(0, 1))))
    beliefs[:, 1::2] = _carry(beliefs[:, :blocks:2], transfers[:, :, ::2])
    return beliefs


def _carry(beliefs: Floats, transfers: Floats) -> Floats:
    joint = log_sum(beliefs[:, None] + transfers)
    return log_divide(joint, log_sum(joint))
