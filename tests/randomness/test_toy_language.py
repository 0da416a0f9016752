"""The toy language's searches, against running every program."""

import math
from functools import cache
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipred.toy_language import best_programs, number_code, run, shortest_program, strings_within

LONGEST = 13
INPUTS = [None, 0, 1, 4, 20]


def words(longest):
    return ("".join(bits) for n in range(longest + 1) for bits in product("01", repeat=n))


@cache
def complexities(m):
    found = {}
    for program in words(LONGEST):
        found.setdefault(run(program, m), len(program))
    del found[None]
    return found


@pytest.mark.parametrize(
    ("program", "m", "output"),
    [
        ("0", None, ""),
        ("0 101", 7, "101"),
        ("100 1 011", None, "011011"),
        ("100 00100 10", None, "1010101010"),
        ("101 011 1", None, "0001"),
        ("110 0 011", None, "011110"),
        ("110 110 0 01", None, "01100110"),
        ("110 111 1", 0, "00011000"),
        ("111 1", None, None),
        ("", None, None),
        ("11", 1, None),
        ("110", None, None),
        ("100 000", None, None),
        ("101 0010", None, None),
    ],
)
def test_each_instruction(program, m, output):
    assert run(program.replace(" ", ""), m) == output


def test_no_number_code_begins_another():
    codes = sorted(number_code(j) for j in range(1, 300))
    assert not any(b.startswith(a) for a, b in pairwise(codes))
    assert all(len(number_code(j)) <= 2 * math.log2(j) + 1 for j in range(1, 300))


@pytest.mark.parametrize("m", INPUTS)
def test_shortest_program_is_shortest(m):
    for x, complexity in complexities(m).items():
        program = shortest_program(x, m)
        assert (len(program), run(program, m)) == (complexity, x)


@pytest.mark.parametrize("m", INPUTS)
def test_strings_within_lists_what_the_programs_print(m):
    for n in range(63):
        known = {int("0" + x, 2): k for x, k in complexities(m).items() if len(x) == n}
        for longest in range(LONGEST + 1):
            expected = sorted(value for value, k in known.items() if k <= longest)
            assert strings_within(n, longest, m).tolist() == expected


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    opening=st.lists(st.sampled_from(["110", "100", "101", "111", "0"]), max_size=3),
    rest=st.text("01", max_size=20),
    m=st.none() | st.integers(0, 30),
)
def test_no_program_beats_the_search(opening, rest, m):
    program = "".join(opening) + rest
    if (x := run(program, m)) is not None:
        assert len(shortest_program(x, m)) <= len(program)
        assert {run(found, m) for found in best_programs(x, m).values()} == {x}


def test_huge_counts_of_nothing_print_nothing():
    assert run("100" + number_code(10**30)) == ""
    assert run("110" * 5000 + "0") == ""


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: run("0 1"), r"program\[1\] is ' '"),
        (lambda: run("0", m=-1), "m must be"),
        (lambda: run("101" + number_code(10**30)), "limit of 1,000,000"),
        (lambda: run("110" * 50 + "01"), "limit of 1,000,000"),
        (lambda: shortest_program([0, 1]), "must be text"),
        (lambda: shortest_program("0" * 1_000_001), "limit is 1,000,000"),
        (lambda: number_code(0), "at least 1"),
        (lambda: strings_within(63, 5), "at most 62"),
        (lambda: strings_within(30, 25), "at most 24"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
