import math


def ladder(p, q):
    """Takes the divergence in bits, but Pinsker's constant for natural logarithms."""
    distance = sum(abs(u - v) for u, v in zip(p, q, strict=True))
    bits = sum(u * math.log2(u / v) for u, v in zip(p, q, strict=True) if u > 0)
    return max(p) - p[q.index(max(q))], distance, math.sqrt(2 * bits)
