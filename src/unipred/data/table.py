"""Text cut into fields, and the one row or column of them that holds the sequence."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

SEPARATORS = ";\t,|"

_QUOTED = re.compile(r'"[^"]*"')
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_NUMBER_WITH_COMMA = re.compile(r"[+-]?\d+(,\d+|(,\d{3})+)?")


@dataclass(frozen=True)
class Fields:
    """The ``texts`` of a sequence's values, and the number of the line that each stands on."""

    texts: list[str]
    lines: Sequence[int]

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

    >>> select_fields("a, b\\n\\n1, 2\\n3, 4", "b", None)
    Fields(texts=['2', '4'], lines=[3, 4])
    """
    if isinstance(column, bool) or not isinstance(column, int | str | None):
        raise ValueError(f"column must be a heading or a number from 1, not {column!r}")
    if isinstance(column, str) and header is False:
        raise ValueError("Without a heading, a column must be chosen by its number.")
    rows, lines = _split(_unwrap_list(text))
    start = int(bool(header) or isinstance(column, str))
    if column is not None and rows:
        return Fields(_column(rows, lines, column)[start:], lines[start:])
    if len(rows) == start + 1 and not (start and len(rows[0]) > 1):
        row = list(rows[start])
        while not row[-1]:
            row.pop()
        return Fields(row, [lines[start]] * len(row))
    return Fields(_only_column(rows[start:], lines[start:]), lines[start:])


def _unwrap_list(text: str) -> str:
    """Brackets make one row of a list as Python, numpy or JSON prints it, however it wraps."""
    body = text.strip()
    if body[:1] + body[-1:] not in ("[]", "()"):
        return text
    first_line = text.count("\n", 0, text.index(body[0])) + 1
    if re.search(r"[\[\]()]", _QUOTED.sub("", body[1:-1])):
        raise ValueError(
            f"The list that starts on line {first_line} has further brackets in it. "
            "Give one flat list of values."
        )
    row = body[1:-1].replace("\n", " ")
    return "\n" * (first_line - 1) + (row if '"' in row else row.replace("'", '"'))


def _separator(text: str) -> str:
    bare = _QUOTED.sub("x", text).strip()
    for part in (bare.partition("\n")[0].strip(), bare):
        for separator in SEPARATORS:
            # A tab at the end of a line is only padding.
            if separator in part and (separator != "\t" or re.search(r"\S *\t+ *\S", part)):
                return separator
    return " "


def _split(text: str) -> tuple[list[tuple[str, ...]], list[int]]:
    """The rows that are not blank, and their line numbers."""
    separator = _separator(text)
    if separator == " ":
        text = re.sub(r"[^\S\n]", " ", text)
    lines = text.split("\n")
    # A long column repeats a few lines many times, so each is cut only once.
    cut: dict[str, tuple[str, ...]] = {}
    for line in dict.fromkeys(lines):
        try:
            cut[line] = _split_line(line, separator)
        except ValueError as error:
            raise ValueError(f"Line {lines.index(line) + 1} {error}") from None
    numbers = [number for number, line in enumerate(lines, 1) if cut[line]]
    return list(filter(None, map(cut.__getitem__, lines))), numbers


def _split_line(line: str, separator: str) -> tuple[str, ...]:
    if separator == "," and ", " in line:
        pieces = line.strip(", ").split(", ")
        if line.count(",") > len(pieces) and all(map(_NUMBER_WITH_COMMA.fullmatch, pieces)):
            raise ValueError(
                "has commas both between and inside its numbers. "
                "Write numbers like 1234.5, with no comma inside."
            )
    if separator == " ":
        line = line.strip()
    if '"' not in line:
        fields = line.split(None if separator == " " else separator)
    elif line.count('"') % 2:
        raise ValueError("ends inside quotation marks. Close them on that line, or remove them.")
    else:
        try:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            raise ValueError("has a field too long to be a value. Read it as text.") from None
    row = tuple(map(str.strip, fields))
    return row if any(row) else ()


def _column(rows: list[tuple[str, ...]], lines: list[int], column: int | str) -> list[str]:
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


def _only_column(rows: list[tuple[str, ...]], lines: list[int]) -> list[str]:
    distinct = dict.fromkeys(rows)
    used = next((index for index, text in enumerate(rows[0]) if text), 0) if rows else 0
    for row in distinct:
        if any(row[:used]) or any(row[used + 1 :]):
            raise ValueError(
                f"Line {lines[rows.index(row)]} has several columns, and a sequence is one column "
                "or one line. Choose a column, or join the lines, and delete any title or heading. "
                "If each line is one value, write decimals with a point and put phrases in "
                "double quotes."
            )
    return [row[used] for row in rows]
