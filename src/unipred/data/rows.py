"""Text cut into rows of fields, whichever separator it uses."""

import csv
import re
from itertools import compress, count

SEPARATORS = ";\t,|"

Row = tuple[str, ...]

_QUOTED = re.compile(r'"[^"]*"')
_NUMBER_WITH_COMMA = re.compile(r"[+-]?\d+(,\d+|(,\d{3})+)?")
_CALL = re.compile(r"(?:np\.|numpy\.)?array\((\[.*\])(?:,\s*dtype=\S+)?\)|c(\(.*\))", re.DOTALL)
_TABLE_RULE = re.compile(r"[|: ]*---[-|: ]*")


def unwrap_list(text: str) -> str:
    """A list in brackets as one row, however Python, numpy, R or JSON has wrapped it.

    >>> unwrap_list("array([0, 1,\\n1])")
    '0, 1, 1'
    """
    body = text.strip()
    if call := _CALL.fullmatch(body):
        body = call[1] or call[2]
    if body[:1] + body[-1:] not in ("[]", "()", "{}"):
        return text
    first_line = text.count("\n", 0, text.index(body[0])) + 1
    if re.search(r"[\[\](){}]", _QUOTED.sub("", body[1:-1])):
        raise ValueError(
            f"The list that starts on line {first_line} has further brackets in it. "
            "Give one flat list of values."
        )
    row = body[1:-1].replace("\n", " ")
    return "\n" * (first_line - 1) + (row if '"' in row else row.replace("'", '"'))


def find_separator(text: str) -> str:
    """The character between the fields of a line. A space stands for any white space.

    >>> find_separator("1,5;2"), find_separator("H T")
    (';', ' ')
    """
    bare = _QUOTED.sub("x", text).strip()
    for part in (bare.partition("\n")[0].strip(), bare):
        for separator in SEPARATORS:
            # A tab at the end of a line is only padding.
            if separator in part and (separator != "\t" or re.search(r"\S *\t+ *\S", part)):
                return separator
    # A column pasted from a spreadsheet is a table with tabs, though it shows none.
    return "\t" if " " in bare and _is_column_of_phrases(bare) else " "


def _is_column_of_phrases(text: str) -> bool:
    """Whether spaces stand inside values, as in "light rain", and not between them."""
    lines = list(filter(None, map(str.strip, text.split("\n"))))
    # In a table or a wrapped list, only a title or the last line is a single word.
    body = lines[:-1] if lines.count(lines[0]) > 1 else lines[1:-1]
    if all(" " in line for line in body):
        return False
    phrases = {line: line.split() for line in dict.fromkeys(lines) if " " in line}
    return bool(phrases) and all(
        len(set(words)) == len(words)
        and any(len(word) > 1 for word in words)
        and (line == lines[0] or not any(word.lstrip("+-.")[:1].isdigit() for word in words))
        for line, words in phrases.items()
    )


def join_broken_cells(text: str, separator: str) -> str:
    """``text`` with each row of a table on one line, though a quoted cell held line breaks.

    Blank lines take the place of those that were joined, so that every row keeps its number.

    >>> join_broken_cells('1,"a\\nb",2\\n3', ",")
    '1,"a b",2\\n\\n3'
    """
    if separator == " " or '"' not in text:
        return text
    edge = re.escape(separator) + r"\n"
    cell = re.compile(rf'(?<![^{edge}])"(?:[^"]++|"")*+"(?![^{edge}])')
    lines = cell.sub(lambda found: found[0].replace("\n", "\r"), text).split("\n")
    return "\n".join(line.replace("\r", " ") + "\n" * line.count("\r") for line in lines)


def split_rows(text: str, separator: str) -> tuple[list[Row], list[int]]:
    """The rows that are not blank, and their line numbers.

    >>> split_rows("a, b\\n\\n1, 2", ",")
    ([('a', 'b'), ('1', '2')], [1, 3])
    """
    if separator == " ":
        text = re.sub(r"[^\S\n ]", " ", text)
    lines = text.split("\n")
    # A long column repeats a few lines many times, so each is cut only once.
    cut: dict[str, Row] = dict.fromkeys(lines, ())
    for line in cut:
        try:
            cut[line] = _split_line(line, separator)
        except ValueError as error:
            raise ValueError(f"Line {lines.index(line) + 1} {error}") from None
    rows = list(map(cut.__getitem__, lines))
    return list(filter(None, rows)), list(compress(count(1), rows))


def _split_line(line: str, separator: str) -> Row:
    if separator == " ":
        if '"' not in line:
            return tuple(line.split())
        line = line.strip()
    elif separator == "|" and _TABLE_RULE.fullmatch(line):
        return ()
    elif separator == "," and ", " in line:
        pieces = line.strip(", ").split(", ")
        if line.count(",") > len(pieces) and all(map(_NUMBER_WITH_COMMA.fullmatch, pieces)):
            raise ValueError(
                "has commas both between and inside its numbers. "
                "Write numbers like 1234.5, with no comma inside."
            )
    if '"' not in line:
        fields = line.split(separator)
    elif line == '""':
        # This is how a file of one column marks a missing value, so it is no blank line.
        return ("",)
    elif line.count('"') % 2:
        raise ValueError("ends inside quotation marks. Close them on that line, or remove them.")
    else:
        try:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            raise ValueError("has a field too long to be a value. Read it as text.") from None
    row = tuple(map(str.strip, fields))
    return row if any(row) else ()
