"""Every source against its definition in exact fractions."""

import copy
import itertools
import math
import pickle

import numpy as np
import pytest

from tests.sources.examples import SOURCES, probability
from unipred.information import entropy
from unipred.measure import most_probable

every_source = pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)


def all_words(source):
    length = {1: 3, 2: 5, 3: 3}.get(source.alphabet_size, 2)
    return length, list(itertools.product(range(source.alphabet_size), repeat=length))


@every_source
def test_short_words_have_the_probability_of_the_definition(source):
    length, words = all_words(source)
    chances = [float(probability(source, word)) for word in words]
    assert source.word_probabilities(length) == pytest.approx(chances, rel=1e-12, abs=0)
    assert [2 ** -source.code_length(w) for w in words] == pytest.approx(chances, rel=1e-12, abs=0)


@every_source
def test_conditionals_are_ratios_and_uniform_after_the_impossible(source):
    size = source.alphabet_size
    noise = np.random.default_rng(0).integers(size, size=7)
    for x in [source.sample(7, seed=1).tolist(), noise.tolist(), [0, 1 % size, 0, 0, size - 1]]:
        laws, bits = source.conditionals(x), source.surprisal(x)
        for i in range(len(x) + 1):
            before = probability(source, x[:i])
            law = [
                probability(source, [*x[:i], s]) / before if before else 1 / size
                for s in range(size)
            ]
            assert laws[i] == pytest.approx(np.array(law, dtype=float), rel=1e-12, abs=0)
            if i < len(x):
                expected = -math.log2(law[x[i]]) if before and law[x[i]] else math.inf
                assert bits[i] == pytest.approx(expected, abs=1e-12)
        assert not np.signbit(bits).any()
        assert source.predict(x).tolist() == most_probable(laws).tolist()


@every_source
def test_the_law_of_a_word_does_not_depend_on_where_it_stands(source):
    size = source.alphabet_size
    shorter, longer = source.word_probabilities(3), source.word_probabilities(4)
    assert longer.reshape(size, -1).sum(axis=0) == pytest.approx(shorter, abs=1e-14)
    assert longer.reshape(-1, size).sum(axis=1) == pytest.approx(shorter, abs=1e-14)


@every_source
def test_conditional_entropies_add_up_to_block_entropies_and_stay_above_the_rate(source):
    blocks = [entropy(source.word_probabilities(length)) for length in range(7)]
    entropies = source.conditional_entropies(5)
    assert entropies == pytest.approx(np.diff(blocks), abs=1e-12)
    assert source.conditional_entropies(0) == pytest.approx(entropies[:1])
    assert entropies[-1] >= source.entropy_bounds()[0] - 1e-12


@every_source
def test_the_empty_sequence(source):
    assert source.surprisal([]).shape == (0,)
    assert source.code_length([]) == 0
    assert source.conditionals([])[0] == pytest.approx(source.word_probabilities(1))
    assert source.predict([]).shape == (1,)
    assert source.sample(0).shape == (0,)
    assert source.sample(0, paths=3).shape == (3, 0)


@every_source
def test_a_long_path_is_scored_alike_by_surprisal_and_conditionals(source):
    x = source.sample(20_000, seed=2)
    laws = source.conditionals(x)
    assert np.allclose(laws.sum(axis=1), 1, rtol=0, atol=1e-13)
    assert np.allclose(-np.log2(laws[np.arange(len(x)), x]), source.surprisal(x), atol=1e-11)
    assert np.allclose(source.conditionals(x[:777]), laws[:778], rtol=1e-11, atol=0)


@every_source
def test_results_belong_to_the_caller_and_sources_can_be_copied(source):
    x = source.sample(30, seed=3)
    for method in ["surprisal", "conditionals", "predict"]:
        first = getattr(source, method)(x)
        expected = first.copy()
        first[:] = 7
        for twin in [source, copy.deepcopy(source), pickle.loads(pickle.dumps(source))]:
            assert np.array_equal(getattr(twin, method)(x), expected)
