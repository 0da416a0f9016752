"""LZ78 and the arithmetic coder are real codes, of the lengths claimed."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lempel_ziv_complexity import lempel_ziv_decomposition

from tests.universal import plain
from unipred.sources import IID, HiddenMarkov, Markov, Rotation
from unipred.universal import (
    CTW,
    MAX_CODED_LENGTH,
    PPM,
    coding_intervals,
    compress,
    decompress,
    lz78_code_length,
    lz78_phrases,
    lz78_running_code_length,
)

quick = settings(derandomize=True, deadline=None, max_examples=40)
ternary = st.lists(st.integers(0, 2), max_size=30)


def lz78_encode(x, size):
    known, bits = [()], ""
    for phrase in lz78_phrases(x):
        width = (len(known) * size - 1).bit_length()
        bits += format(known.index(phrase[:-1]) * size + phrase[-1], f"0{width}b")
        known.append(phrase)
    return bits


def lz78_decode(bits, size):
    known = [()]
    while bits:
        width = (len(known) * size - 1).bit_length()
        parent, symbol = divmod(int(bits[:width], 2), size)
        known.append((*known[parent], symbol))
        bits = bits[width:]
    return [symbol for phrase in known for symbol in phrase]


def test_known_parses():
    assert len(lz78_phrases([int(s) for s in "1001111011000010"])) == 8
    assert lz78_phrases([0, 0, 0, 0]) == [(0,), (0, 0), (0,)]
    assert lz78_phrases([]) == []
    assert lz78_code_length([], 2) == 0


def test_the_parse_agrees_with_a_peer_that_drops_an_unfinished_phrase():
    x = np.random.default_rng(0).integers(3, size=3000)
    ours = ["".join(map(str, phrase)) for phrase in lz78_phrases(x)]
    assert list(dict.fromkeys(ours)) == lempel_ziv_decomposition("".join(map(str, x)))


@quick
@given(ternary, st.sampled_from([3, 4, 27]))
def test_lz78_length_is_that_of_a_code_that_decodes(x, size):
    bits = lz78_encode(x, size)
    assert lz78_decode(bits, size) == x
    assert lz78_code_length(x, size) == len(bits)
    running = [len(lz78_encode(x[: i + 1], size)) for i in range(len(x))]
    assert lz78_running_code_length(x, size).tolist() == running


def assert_round_trip(x, measure):
    bits = compress(x, measure)
    assert decompress(bits, len(x), measure).tolist() == list(x)
    assert -1e-9 <= len(bits) - measure.code_length(x) < 2


@quick
@given(ternary, st.sampled_from([PPM(3), PPM(3, 1), CTW(3, 2), IID([1e-300, 0.25, 0.75])]))
def test_the_coder_round_trips_within_two_bits(x, measure):
    assert_round_trip(x, measure)


@pytest.mark.parametrize(
    "source",
    [
        IID([0, 1]),
        Markov([[0, 1, 0], [0.3, 0, 0.7], [0.5, 0.5, 0]]),
        HiddenMarkov([[0.9, 0.1], [0.4, 0.6]], [[0.9, 0.1], [0.2, 0.8]]),
        Rotation("golden"),
    ],
    ids=repr,
)
@pytest.mark.parametrize("n", [0, 1, 3, 150])
def test_the_coder_takes_any_source(source, n):
    assert_round_trip(source.sample(n, seed=n), source)


def test_intervals_nest_and_tile_and_the_codes_are_prefix_free():
    measure, edge, codes = PPM(2), Fraction(0), []
    for x in itertools.product(range(2), repeat=5):
        intervals = coding_intervals(x, measure)
        assert all(a <= c < d <= b for (a, b), (c, d) in itertools.pairwise(intervals))
        low, high = intervals[-1]
        assert low == edge
        assert float(high - low) == pytest.approx(plain.ppm(x, 2), rel=1e-13)
        edge = high
        codes.append("".join(map(str, compress(x, measure))))
    assert edge == 1
    assert not any(a.startswith(b) for a, b in itertools.permutations(codes, 2))


def test_bits_after_the_code_are_ignored():
    bits = compress([1, 0, 1, 1], PPM(2)).tolist()
    assert decompress([*bits, 1, 1, 1], 4, PPM(2)).tolist() == [1, 0, 1, 1]


def test_the_coder_refuses_what_it_cannot_do():
    with pytest.raises(ValueError, match="position 1 has probability 0"):
        compress([0, 1], IID([1, 0]))
    with pytest.raises(ValueError, match="at most 5,000"):
        compress([0] * (MAX_CODED_LENGTH + 1), PPM(2))
    with pytest.raises(ValueError, match="at most 5,000"):
        decompress([0], 10**12, PPM(2))
    with pytest.raises(ValueError, match="too few"):
        decompress([1], 5, IID([0.5, 0.5]))


@quick
@given(ternary, st.sampled_from([PPM(3), PPM(3, 0), CTW(3, 1), IID([0.1, 0.2, 0.7])]))
def test_intervals_are_those_of_plain_fractions_in_lowest_terms(x, measure):
    low, width = Fraction(0), Fraction(1)
    for i, ends in enumerate(coding_intervals(x, measure)):
        # Fractions are compared term by term, so an unreduced one would differ.
        assert ends == (low, low + width)
        if i < len(x):
            law = list(map(Fraction, measure.conditionals(x[:i])[-1].tolist()))
            low += width * sum(law[: x[i]]) / sum(law)
            width *= law[x[i]] / sum(law)


@pytest.mark.parametrize("size", [1, 2, 3, 40, 300])
def test_lz78_has_room_for_the_most_phrases(size):
    longest = {1: 30, 2: 8, 3: 5, 40: 2, 300: 2}[size]
    words = [w for k in range(1, longest + 1) for w in itertools.product(range(size), repeat=k)]
    for count in (size, len(words) - 1, len(words)):
        assert lz78_phrases(list(itertools.chain(*words[:count]))) == words[:count]
