import math
from collections import Counter


def hindsight_entropy(x, k):
    """Counts the context at the very end of x, which has no follower."""
    words = Counter(tuple(x[i : i + k + 1]) for i in range(len(x) - k))
    contexts = Counter(tuple(x[i : i + k]) for i in range(len(x) - k + 1))
    return sum(c * math.log2(contexts[w[:k]] / c) for w, c in words.items()) / (len(x) - k)
