"""Values as people type them: runs such as 0110, and a list that ends like a sentence."""

import re

from unipred.data.table import Fields, quote

MOST_DIGITS = 20

_SHORTEST_GROUP = 5
_TOSSES = re.compile(r"[01]++|[HT]++|[ht]++")
_HYPHENATED = re.compile(r"\w(?:-\w)++")


def as_typed(fields: Fields) -> Fields:
    """``fields`` with runs of tosses or digits cut into single ones, and no final full stop.

    Groups of two to four tosses could each be one value, so they are a ValueError unless a
    separator such as a comma says that they are.

    >>> as_typed(Fields(["0110"], [1])).texts
    ['0', '1', '1', '0']
    """
    texts = fields.texts
    if not texts:
        return fields
    if fields.is_row and texts[-1].endswith(".") and texts[-1][:-1] in texts:
        return Fields([*texts[:-1], texts[-1][:-1]], fields.lines)
    if len(texts) == 1:
        run = texts[0].replace("-", "") if _HYPHENATED.fullmatch(texts[0]) else texts[0]
        is_run = _TOSSES.fullmatch(run) or (run.isdecimal() and len(run) > MOST_DIGITS)
        return Fields(list(run), [fields.lines[0]] * len(run)) if is_run else fields
    if fields.separator != " " or not _TOSSES.fullmatch("".join(texts)):
        return fields
    longest = max(map(len, texts))
    # Groups that all start with a 1 are ordinary numbers, unless they are too long for that.
    group = next((text for text in texts if len(text) > 1 and text[0] != "1"), None)
    if longest > MOST_DIGITS or (group and longest >= _SHORTEST_GROUP):
        lines = [line for text, line in zip(texts, fields.lines, strict=True) for _ in text]
        return Fields(list("".join(texts)), lines)
    if group:
        raise ValueError(
            f"{fields.place(group)}, {quote(group)}, could be one value or {len(group)} tosses. "
            "Join the groups into one run to read single tosses, "
            "or put a comma after each group to keep it whole."
        )
    return fields
