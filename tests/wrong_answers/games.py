import numpy as np


def aggregate_square(advice, outcomes):
    """Has the right weights, but predicts their weighted mean with no substitution."""
    weights, predictions = np.ones(len(advice[0])), []
    for row, outcome in zip(np.array(advice), outcomes, strict=True):
        weights /= weights.sum()
        predictions.append(weights @ row)
        weights *= np.exp(-2 * (outcome - row) ** 2)
    return predictions
