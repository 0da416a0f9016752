"""Real sequences: turning values and files into symbols, and the book's sample data."""

from unipred.data.encoding import Encoded, encode
from unipred.data.reading import parse, read

__all__ = ["Encoded", "encode", "parse", "read"]
