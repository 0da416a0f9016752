"""PPM on strings long enough for its short cuts to act, against a version that takes none."""

import tracemalloc

import numpy as np
import pytest

from tests.universal import plain
from unipred import progress
from unipred.measure import most_probable
from unipred.universal import PPM, WorkLimitError, all_orders, contexts, counting_measure, stretches


def noise(size, n, seed=0):
    return np.random.default_rng(seed).integers(size, size=n)


def sticky(size, n):
    rng = np.random.default_rng(1)
    return np.cumsum(rng.integers(size, size=n) * (rng.random(n) < 0.3)) % size


CASES = {
    "fair": (2, noise(2, 2000)),
    "markov": (2, sticky(2, 3000)),
    "markov-27": (27, sticky(27, 1500)),
    "constant": (2, np.zeros(300, dtype=int)),
    "period-7": (3, np.tile(noise(3, 7), 45)),
    "lone-one": (2, np.tile([0] * 19 + [1], 20)),
    "rotation": (2, np.diff(np.floor(np.arange(501) * 0.381966011)).astype(int)),
    "twice": (2, np.tile(noise(2, 350), 2)),
    "thrice-9": (9, np.tile(noise(9, 160), 3)),
    "early-repeat": (5, np.concatenate([noise(5, 150), noise(5, 150), noise(5, 500, 1)])),
    "changed-copy": (6, np.concatenate([noise(6, 300), noise(6, 140), [0], noise(6, 300)[141:]])),
    "zeros-then-noise": (2, np.concatenate([np.zeros(150, dtype=int), noise(2, 700)])),
    "skewed-300": (300, np.minimum(np.random.default_rng(2).zipf(1.4, 600), 299)),
}


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_the_plain_version(name, monkeypatch):
    size, x = CASES[name]
    laws, posterior = plain.ppm_tables(x.tolist(), size)
    bits = -np.log2(laws[np.arange(len(x)), x])
    monkeypatch.setattr(counting_measure, "_CELLS_AT_ONCE", 200 * size)
    # The default settings, and then those that make a short string behave like a long one.
    for least_size, sparsity, length, block in [
        (4000, 16, 64, 2**14),
        (0, 0, 5, 97),
        (70, 2, 64, 40),
    ]:
        monkeypatch.setattr(all_orders, "_BLOCK", block)
        monkeypatch.setattr(contexts, "_PIECE", block)
        monkeypatch.setattr(contexts, "_MANY", block // 16)
        monkeypatch.setattr(stretches, "_LONGEST", 4 * block)
        monkeypatch.setattr(all_orders, "_RUN_LEAST_SIZE", least_size)
        monkeypatch.setattr(all_orders, "_RUN_SPARSITY", sparsity)
        monkeypatch.setattr(all_orders, "_RUN_LENGTH", length)
        measure = PPM(size)
        np.testing.assert_allclose(measure.conditionals(x), laws, rtol=1e-11)
        found = measure.analyse(x)
        np.testing.assert_allclose(found.surprisal, bits, atol=1e-11)
        np.testing.assert_array_equal(found.predictions, most_probable(laws))
        lengths = np.arange(len(x) + 1)
        table = measure.order_posterior(x, lengths, orders=posterior.shape[1] - 1)
        np.testing.assert_allclose(table, posterior, atol=1e-11)
        singles = measure.order_posterior(x, lengths, orders=posterior.shape[1])[:, :-1]
        np.testing.assert_allclose(singles[lengths, found.favoured_order], singles.max(axis=1))


def test_runs_of_orders_change_nothing_on_a_long_repeat(monkeypatch):
    x = np.tile(noise(4, 15_000), 2)
    with_runs = PPM(4, work_limit=1_500_000).surprisal(x)
    monkeypatch.setattr(all_orders, "_RUN_LEAST_SIZE", 10**9)
    np.testing.assert_allclose(with_runs, PPM(4).surprisal(x), atol=1e-11)


@pytest.mark.parametrize(
    "x",
    [np.zeros(50_000, dtype=int), np.tile(noise(2, 50), 1000), np.tile(noise(2, 25_000), 2)],
    ids=["constant", "period", "twice"],
)
def test_repetitive_input_takes_linear_work(x):
    assert PPM(2, work_limit=100 * len(x)).code_length(x) < len(x)


def test_a_constant_sequence_has_its_closed_form():
    n = 50_000
    k = np.arange(200.0)
    expected = -np.log2(plain.NORMALISER * np.sum(2**-k / (k + 1) ** 2 / (n - k + 1)))
    assert PPM(2).code_length(np.zeros(n, dtype=int)) == pytest.approx(expected, abs=1e-9)


def test_the_work_limit_raises_and_never_truncates():
    x = sticky(2, 5000)
    with pytest.raises(WorkLimitError, match="work limit of 20,000"):
        PPM(2, work_limit=20_000).surprisal(x)
    np.testing.assert_array_equal(PPM(2, work_limit=10**6).surprisal(x), PPM(2).surprisal(x))


def test_a_long_pass_reports_rising_progress():
    fractions = []
    with progress.listening(lambda fraction, _: fractions.append(fraction)):
        PPM(2).surprisal(sticky(2, 30_000))
    assert len(fractions) > 5
    assert fractions == sorted(fractions)
    assert 0 < fractions[0] < fractions[-1] <= 1


@pytest.mark.parametrize("order", [None, 1])
def test_prediction_holds_no_table_for_a_large_alphabet(order):
    size, n = 5000, 40_000
    x = np.tile(np.random.default_rng(3).permutation(size)[:400], n // 400)
    tracemalloc.start()
    predictions = PPM(size, order).predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * size
    np.testing.assert_array_equal(predictions[2000:-1], x[2000:])
