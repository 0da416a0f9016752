import math


def critical_rate(pairs):
    """Looks at the first prediction only."""
    (a, b), low, high = pairs[0], 0.01, 50.0
    for _ in range(60):
        eta = (low + high) / 2
        low, high = (eta, high) if math.exp(eta * a) + math.exp(eta * b) <= 2 else (low, eta)
    return low
