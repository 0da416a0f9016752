from collections import Counter
from math import log2


def smoothed_length(x, D, k, alpha):
    """Adds alpha to each count but still adds D to their total."""
    words, contexts = Counter(), Counter()
    bits = min(k, len(x)) * log2(D)
    for i in range(k, len(x)):
        context = tuple(x[i - k : i])
        bits -= log2((words[context, x[i]] + alpha) / (contexts[context] + D))
        words[context, x[i]] += 1
        contexts[context] += 1
    return bits
