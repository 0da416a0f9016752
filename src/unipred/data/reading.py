"""The one way in for files, uploads and pasted text."""

import os

from unipred.data.encoding import Encoded, clean_text, encode
from unipred.data.fasta import fasta_letters
from unipred.data.values import parse_values

KINDS = ("text", "fasta", "values")
LARGEST_INPUT = 50_000_000

_SAVE_AS_UTF8 = (
    "Save it as plain text in UTF-8 (in a spreadsheet, “CSV UTF-8”), "
    "or unpack it if it is compressed."
)


def read(
    path: str | os.PathLike[str],
    kind: str,
    *,
    column: int | str | None = None,
    header: bool | None = None,
) -> Encoded:
    """The sequence in a UTF-8 file of at most 50 million bytes.

    ``kind`` is "text" (a symbol for each character), "fasta" (for each letter of one record) or
    "values" (for each number or word of one row or column). The other arguments and the errors
    are those of ``parse``.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "gene.fa")
    ...     _ = path.write_text(">gene 1\\ngatt\\naca\\n")
    ...     read(path, "fasta")
    <7 symbols over ('A', 'C', 'G', 'T')>
    """
    with open(os.fspath(path), "rb") as file:
        return parse(file.read(LARGEST_INPUT + 1), kind, column=column, header=header)


def parse(
    content: str | bytes,
    kind: str,
    *,
    column: int | str | None = None,
    header: bool | None = None,
) -> Encoded:
    """The sequence in a string, or in the bytes of a UTF-8 file, read as ``kind``.

    Two arguments apply to "values" alone. ``column`` picks a column of a table, by its heading or
    by its number from 1. ``header`` says whether the first line is a heading. Input that can be
    read in two ways is a ValueError that names the line, the cause and the way out. Empty input
    is the empty sequence. Among "values", one run such as 0110 or HTTH is read toss by toss.

    >>> parse("0; 1; 1", "values").symbols.tolist()
    [0, 1, 1]
    >>> parse("day,sky\\n1,sun\\n2,fog\\n3,sun", "values", column="sky")
    <3 symbols over ('fog', 'sun')>
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be 'text', 'fasta' or 'values', not {kind!r}")
    if kind != "values" and (column is not None or header is not None):
        raise ValueError(f"column and header apply to the kind 'values', not to {kind!r}")
    if len(content) > LARGEST_INPUT:
        raise ValueError(
            f"The data is past the limit of {LARGEST_INPUT:,} bytes. Use a part of it."
        )
    text = _as_text(content)
    if kind == "text":
        return encode(text)
    if kind == "fasta":
        return encode(fasta_letters(clean_text(text)))
    return parse_values(clean_text(text), column, header)


def _as_text(content: str | bytes) -> str:
    try:
        text = content if isinstance(content, str) else content.decode("utf-8")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        byte = error.object[error.start]
        raise ValueError(
            f"The file is not UTF-8 text: line {line} has the byte 0x{byte:02X}. {_SAVE_AS_UTF8}"
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"The data is not UTF-8 text: line {line} has a zero byte. {_SAVE_AS_UTF8}"
        )
    return text
