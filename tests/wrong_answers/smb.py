"""Plausible wrong answers to the exercises of the chapter on the SMB theorem."""

from math import comb, log2


def chain_entropy_rate(p, q):
    """Weighs the two rows equally, not by the stationary law."""
    return -sum(chance * log2(chance) for chance in (p, 1 - p, q, 1 - q) if chance > 0) / 2


def coin_typical_count(p, n, epsilon):
    """Bounds the share of 1s, not the code length."""
    return sum(comb(n, j) for j in range(n + 1) if abs(j / n - p) <= epsilon)
