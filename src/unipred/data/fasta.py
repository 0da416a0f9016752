"""The letters of a FASTA record."""

import re

_NOT_A_RESIDUE = re.compile(r"[^A-Za-z*\-\s]")
_NOT_A_BASE = re.compile(r"[^ACGTUNacgtun\-\s]")
_NOT_EVEN_AN_UNCERTAIN_BASE = re.compile(r"[EFIJLOPQZ]", re.IGNORECASE)
# No protein is likely to open with so many of the letters that also name bases.
_SURELY_BASES = 20


def fasta_letters(text: str) -> str:
    """The letters of the one record in ``text``, in upper case.

    Lines that start with ";" are comments. The header may be left out only from plain DNA or RNA,
    since a title without its ">" would pass for a protein. A second record is a ValueError.

    >>> fasta_letters(">gene 1\\nacg\\n\\nTN\\n")
    'ACGTN'
    """
    has_header = False
    parts: list[str] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith(";"):
            continue
        if line.startswith(">"):
            if has_header or parts:
                raise ValueError(
                    f"Line {number} starts a second FASTA record. Keep one record, "
                    "or delete the later “>” lines to join them into one sequence."
                )
            has_header = True
        elif stray := (_NOT_A_RESIDUE if has_header else _NOT_A_BASE).search(line):
            way_out = (
                "Remove it, or read the data as text."
                if has_header
                else "Start the record with a “>” line, or read the data as text."
            )
            raise ValueError(f"Line {number} has {stray[0]!r}, which is not a base. {way_out}")
        elif _is_prose_after_bases(line, parts):
            raise ValueError(
                f"Line {number} looks like words, not like the bases above it. "
                "Remove it, or start it with “;” to make it a comment."
            )
        else:
            parts.append(line)
    return "".join("".join(parts).split()).upper()


def _is_prose_after_bases(line: str, parts: list[str]) -> bool:
    return bool(
        parts
        and " " in line
        and len(parts[0]) >= _SURELY_BASES
        and _NOT_EVEN_AN_UNCERTAIN_BASE.search(line)
        and not _NOT_A_BASE.search(parts[0])
    )
