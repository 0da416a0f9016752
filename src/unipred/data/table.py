"""The one row or column of a text that holds the sequence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from unipred.data.rows import Row, find_separator, join_broken_cells, split_rows, unwrap_list

NUMBER = re.compile(r"[+-]?(?:(\d+)|(?:\d+\.\d*|\.\d+|\d+)(?:e[+-]?\d+)?|inf)", re.IGNORECASE)

_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+(?:,(\d+))?")
_NARROWEST_WRAP = 4


@dataclass(frozen=True)
class Fields:
    """The ``texts`` of a sequence's values, and the number of the line that each stands on.

    ``among_headings`` says that the first line looks like a heading in some other column.
    """

    texts: list[str]
    lines: Sequence[int]
    separator: str = " "
    among_headings: bool = False

    @property
    def is_row(self) -> bool:
        """Whether all the values share a line."""
        return self.lines[0] == self.lines[-1]

    def place(self, text: str) -> str:
        """Where ``text`` first occurs, as the start of a sentence."""
        index = self.texts.index(text)
        line = self.lines[index]
        return f"Value {index + 1} of line {line}" if self.is_row else f"Line {line}"


def quote(text: str) -> str:
    """The start of ``text`` in quotation marks, for a message."""
    return f"“{text if len(text) <= 30 else text[:29] + '…'}”"


def select_fields(text: str, column: int | str | None, header: bool | None) -> Fields:
    """The chosen ``column`` of ``text``, or its only row or column, without any heading.

    >>> select_fields("a, b\\n\\n1, 2\\n3, 4", "b", None).texts
    ['2', '4']
    """
    if isinstance(column, bool) or not isinstance(column, int | str | None):
        raise ValueError(f"column must be a heading or a number from 1, not {column!r}")
    if isinstance(column, str) and header is False:
        raise ValueError("Without a heading, a column must be chosen by its number.")
    text = unwrap_list(text)
    separator = find_separator(text)
    if separator == " " and text.strip().partition("\n")[0].strip() == column:
        # The heading is the whole line, so there is one column, and spaces are part of its values.
        separator = "\t"
    if column is not None:
        text = join_broken_cells(text, separator)
    rows, lines = split_rows(text, separator)
    start = int(bool(header) or isinstance(column, str))
    if column is not None and rows:
        texts = _with_decimal_points(_column(rows, lines, column)[start:])
        return Fields(texts, lines[start:], separator, _has_headings(rows))
    is_one_row = len(rows) == start + 1 and not (start and len(rows[0]) > 1)
    rows, lines = rows[start:], lines[start:]
    if is_one_row or _is_wrapped_list(rows):
        rows = list(map(_without_padding, rows))
        places = [line for row, line in zip(rows, lines, strict=True) for _ in row]
        return Fields([text for row in rows for text in row], places, separator)
    return Fields(_only_column(rows, lines), lines, separator)


def _without_padding(row: Row) -> Row:
    end = len(row)
    while end > 1 and not row[end - 1]:
        end -= 1
    return row[:end]


def _is_wrapped_list(rows: list[Row]) -> bool:
    """Whether these are single characters in lines too unequal to be the rows of a table."""
    return (
        bool(rows)
        and len(rows[0]) >= _NARROWEST_WRAP
        and len(set(map(len, rows))) > 1
        and all(len(text) == 1 for row in rows for text in _without_padding(row))
    )


def _has_headings(rows: list[Row]) -> bool:
    """Whether some column has a word above its numbers."""
    return len(rows) > 1 and any(
        first and not NUMBER.fullmatch(first) and all(map(NUMBER.fullmatch, rest))
        for first, *rest in zip(*rows[:20], strict=False)
    )


def _with_decimal_points(cells: list[str]) -> list[str]:
    """A comma within a cell is a decimal mark, unless every one of them could mark thousands."""
    lengths = set()
    for cell in dict.fromkeys(cells):
        if not (number := _DECIMAL_COMMA.fullmatch(cell)):
            return cells
        lengths.add(len(number[1] or ""))
    return [cell.replace(",", ".") for cell in cells] if lengths - {0, 3} else cells


def _column(rows: list[Row], lines: list[int], column: int | str) -> list[str]:
    first = rows[0]
    if isinstance(column, str):
        if first.count(column) != 1:
            names = ", ".join(map(quote, first[:12])) + (", …" if len(first) > 12 else "")
            raise ValueError(
                f"Line {lines[0]} has {first.count(column) or 'no'} columns headed "
                f"{quote(column)}; it has {names}. Choose one by its heading or number, "
                "and delete any title above the headings."
            )
        column = first.index(column) + 1
    if not 1 <= column <= len(first):
        raise ValueError(
            f"Line {lines[0]} has no column {column}. Choose one from 1 to {len(first)}, "
            "and delete any title above the table."
        )
    for row, line in zip(rows, lines, strict=True):
        if len(row) < len(first) - (not first[-1]) or any(row[len(first) :]) or len(row) < column:
            raise ValueError(
                f"Line {line} has {len(row)} columns, but line {lines[0]} has {len(first)}. "
                "Delete any title or note, and put a value that holds a separator in double quotes."
            )
    label = rows[-1][0]
    if _TOTAL.fullmatch(label) and [row[0] for row in rows].count(label) == 1:
        raise ValueError(
            f"Line {lines[-1]}, {quote(label)}, looks like a summary of the lines above. "
            "Delete it, or rename it if it is data."
        )
    return [row[column - 1] for row in rows]


def _only_column(rows: list[Row], lines: list[int]) -> list[str]:
    if set(map(len, rows)) <= {1}:
        return [row[0] for row in rows]
    used = next((index for index, text in enumerate(rows[0]) if text), 0) if rows else 0
    for row in dict.fromkeys(rows):
        if any(row[:used]) or any(row[used + 1 :]):
            raise ValueError(
                f"Line {lines[rows.index(row)]} has several columns, and a sequence is one column "
                "or one line. Choose a column, or put [ ] round a list that runs over several "
                "lines, and delete any title. If each line is one value, write decimals with a "
                "point and put phrases in double quotes."
            )
    return ["".join(row) for row in rows]
