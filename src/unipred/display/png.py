"""A quick PNG file. Pillow tries several filters on each row, and takes three times as long."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray


def encode_png(pixels: NDArray[np.uint8]) -> bytes:
    """The file for an array of shape (height, width, 4): red, green, blue and opacity.

    >>> encode_png(np.zeros((1, 1, 4), dtype=np.uint8))[1:4]
    b'PNG'
    """
    height, width, _ = pixels.shape
    # Each row opens with the number of its filter, and 0 is none.
    rows = np.zeros((height, 1 + 4 * width), dtype=np.uint8)
    rows[:, 1:] = pixels.reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, level=1), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
