import math


def count_arrivals(win, lose, n, target):
    """Looks at the final total only, as if the gambler never stopped."""
    return sum(math.comb(n, k) for k in range(n + 1) if k * win - (n - k) * lose >= target)
