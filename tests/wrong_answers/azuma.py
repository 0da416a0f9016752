import numpy as np


def surprise_sums(x, p0, p1):
    """Subtracts the stationary mean where the conditional mean is needed."""
    return np.cumsum(np.array(x[1:]) - p0 / (1 + p0 - p1))
