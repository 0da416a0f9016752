def majority_guesses(x, k):
    """Counts over the whole of x, and so peeks at the symbols that it is to guess."""
    guesses = []
    for i in range(len(x) + 1):
        votes = [x[j] for j in range(k, len(x)) if i >= k and x[j - k : j] == x[i - k : i]]
        guesses.append(int(votes.count(1) > votes.count(0)))
    return guesses
