"""The box in which a reader types 0s and 1s."""

from unipred.display import Text


def bits_box(default: str, rows: int = 1) -> Text:
    """A control for up to 2,000 characters of 0s, 1s and spaces.

    >>> bits_box("0110").label
    'Your bits'
    """
    return Text("Your bits", default=default, rows=rows, limit=2000)


def without_spaces(text: str) -> str:
    """``text`` with its spaces and line breaks taken out.

    >>> without_spaces("01 10")
    '0110'
    """
    return "".join(text.split())


def complaint(text: str) -> str:
    """A sentence that says why ``text`` is not a string of bits, or nothing if it is one.

    >>> complaint("01 2")
    'Character 4 is “2”. Type only 0s and 1s, with spaces if you like.'
    """
    for place, character in enumerate(text, start=1):
        if character not in "01" and not character.isspace():
            shown = f"“{character}”" if character.isprintable() else "an invisible one"
            return f"Character {place} is {shown}. Type only 0s and 1s, with spaces if you like."
    return "" if text.strip() else "Type some 0s and 1s."
