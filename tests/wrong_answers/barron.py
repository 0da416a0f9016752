import math


def chance_of_gain(q, c, n):
    """Looks only at the capital after the last toss."""
    winners = [k for k in range(n + 1) if (2 * q) ** k * (2 - 2 * q) ** (n - k) >= 2**c]
    return sum(math.comb(n, k) for k in winners) / 2**n
