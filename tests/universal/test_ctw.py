"""CTW against its recursive definition and against another implementation."""

import itertools

import numpy as np
import pytest
from directed_information import ctwalgorithm

from tests.universal import plain
from unipred.universal import CTW, WorkLimitError, contexts, stretches, tree


@pytest.mark.parametrize(("size", "n"), [(2, 7), (3, 4)])
@pytest.mark.parametrize("depth", [0, 1, 3, 9])
def test_all_short_strings(size, n, depth):
    for x in itertools.product(range(size), repeat=n):
        expected = float(plain.ctw(x, size, depth))
        assert 2 ** -CTW(size, depth).code_length(x) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(("size", "depth"), [(2, 8), (3, 3), (6, 2)])
@pytest.mark.parametrize("piece", [50, 2**15])
def test_agrees_with_directed_information(size, depth, piece, monkeypatch):
    monkeypatch.setattr(contexts, "_PIECE", piece)
    monkeypatch.setattr(stretches, "_LONGEST", piece // 3)
    rng = np.random.default_rng(size)
    x = np.cumsum(rng.integers(size, size=1200) * (rng.random(1200) < 0.4)) % size
    theirs = ctwalgorithm(np.concatenate([np.zeros(depth, dtype=int), x]), size, depth)
    np.testing.assert_allclose(CTW(size, depth).conditionals(x)[:-1], theirs.T, atol=1e-11)
    bits = -np.log2(theirs[x, np.arange(len(x))])
    np.testing.assert_allclose(CTW(size, depth).surprisal(x), bits, atol=1e-9)


def test_depth_64_finds_a_period_of_60():
    x = np.tile([0] * 59 + [1], 60)
    np.testing.assert_array_equal(CTW(2, 64).predict(x)[-121:-1], x[-120:])


def test_limits(monkeypatch):
    x = np.zeros(5000, dtype=int)
    with pytest.raises(WorkLimitError, match="CTW passed"):
        CTW(2, 8, work_limit=20_000).code_length(x)
    monkeypatch.setattr(tree, "MAX_POSITIONS_HELD", 10**5)
    with pytest.raises(ValueError, match="lower the depth"):
        CTW(2, 10**9).code_length(x)
