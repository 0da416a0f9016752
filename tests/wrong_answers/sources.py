"""Plausible wrong answers to the exercises of the chapter on sources."""


def word_probability(word, p, q):
    """Starts from a fair toss, not from the stationary law."""
    result, chance_of_one = 1.0, 0.5
    for symbol in word:
        result *= chance_of_one if symbol else 1 - chance_of_one
        chance_of_one = q if symbol else p
    return result


def mixture_forecast(word, p, q):
    """Never learns which coin it is."""
    return (p + q) / 2
