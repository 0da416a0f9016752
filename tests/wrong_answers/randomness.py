def chance_of_any(words):
    """Counts a sequence twice when one of its words extends another."""
    return sum(2.0 ** -len(word) for word in set(words))
