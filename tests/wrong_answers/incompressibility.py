from itertools import product

from unipred.toy_language import run


def count_shortened(n, m):
    """Counts programs, although several may print the same string."""
    programs = ("".join(bits) for k in range(n - m + 1) for bits in product("01", repeat=k))
    return sum(len(run(program) or "") == n for program in programs)
