from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipred.distortions import reluctant_bits, tempered
from unipred.measure import most_probable
from unipred.prediction import accuracies, excess_errors, pinsker_bound
from unipred.sources import IID, HiddenMarkov, Markov
from unipred.universal import PPM

seeded = settings(derandomize=True, deadline=None, max_examples=40)


@seeded
@given(st.integers(0, 10**6), st.integers(2, 3))
def test_accuracies_are_the_best_of_all_tables_of_guesses(seed, size):
    draw = np.random.default_rng(seed).dirichlet
    source = HiddenMarkov(draw([0.5] * 3, 3), draw([0.5] * size, 3))
    found = accuracies(source, 5)
    for k in range(4 - size + 1):
        contexts = list(product(range(size), repeat=k))
        chance = {(w, s): 2 ** -source.code_length([*w, s]) for w in contexts for s in range(size)}
        tables = product(range(size), repeat=len(contexts))
        best = max(sum(map(chance.get, zip(contexts, table, strict=True))) for table in tables)
        assert found[k] == pytest.approx(best)
    assert found[0] >= 1 / size
    assert (np.diff(found) >= -1e-12).all()
    assert found[-1] <= source.accuracy_bounds()[1] + 1e-12


def test_a_chain_reaches_its_accuracy_at_its_order():
    chain = Markov([[0.9, 0.1]] * 4 + [[0.1, 0.9]] * 4)
    assert accuracies(chain, 4) == pytest.approx([0.5, 0.5, 0.5, 0.9, 0.9])


def test_excess_errors_by_hand():
    laws = [[0.2, 0.3, 0.5]] * 3
    assert excess_errors(laws, [0, 1, 2]) == pytest.approx([0.3, 0.2, 0])
    assert excess_errors(np.empty((0, 2)), []).shape == (0,)


def test_pinsker_bound_at_its_ends():
    assert pinsker_bound([0, 2 / np.log(2), np.inf]) == pytest.approx([0, 2, np.inf])


@seeded
@given(st.lists(st.integers(0, 9), min_size=2, max_size=5).filter(any), st.integers(1, 6))
def test_tempering_matches_fractions_and_keeps_the_guess(counts, power):
    law = np.array(counts) / sum(counts)
    exact = [float(Fraction(c**power, sum(d**power for d in counts))) for c in counts]
    assert tempered(law, power) == pytest.approx(exact)
    assert most_probable(tempered([law], 1 / power)) == most_probable(law[None])


def test_a_huge_power_leaves_a_law():
    assert tempered([0.4, 0.6], 1e6).tolist() == [0, 1]


@seeded
@given(st.lists(st.sampled_from([0, 0, 0, 1]), max_size=70))
def test_reluctant_bits_follow_the_definition(x):
    laws = PPM(2).conditionals(x)
    for i in range(3, len(x) + 1):
        j = int(np.log2(i + 1))
        if 1 not in x[2**j - 1 : i]:
            one = laws[i, 1] * 2 ** -(2**j / int(np.log2(j)))
            laws[i] = 1 - one, one
    assert reluctant_bits(PPM(2), x) == pytest.approx(-np.log2(laws))


def test_reluctant_bits_stay_finite_where_probabilities_underflow():
    assert reluctant_bits(IID([0.5, 0.5]), [0] * 70_000)[-1].tolist() == [0, 1 + 2**16 / 4]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: accuracies(IID([0.5, 0.5]), -1), "k must be"),
        (lambda: accuracies(IID([0.5, 0.5]), 40), "can be listed"),
        (lambda: excess_errors([0.5, 0.5], [0]), "one law a row"),
        (lambda: excess_errors([[0.5, 0.5]], [0, 1]), "1 laws but 2 guesses"),
        (lambda: excess_errors([[0.5, 0.5]], [2]), "from 0 to 1"),
        (lambda: pinsker_bound(-1), "at least 0"),
        (lambda: pinsker_bound(np.nan), "at least 0"),
        (lambda: tempered([0.5, 0.5], 0), "power must be"),
        (lambda: reluctant_bits(PPM(3), [0]), "must be binary"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
