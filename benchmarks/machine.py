"""What the timings were taken on."""

import os
import platform
import re
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from benchmarks.tables import header, row

PACKAGES = (
    "unipred",
    "numpy",
    "quantecon",
    "numba",
    "hmmlearn",
    "directed-information",
    "river",
    "lempel-ziv-complexity",
)


def rows() -> Iterator[str]:
    """The lines of a Markdown table."""
    yield from header("Item", "Value", text_columns=2)
    yield row("Processor", f"{_processor()}, {os.cpu_count()} cores")
    yield row("System", f"{platform.system()} on {platform.machine()}")
    yield row("Python", platform.python_version())
    yield row("Packages", ", ".join(f"{name} {_version(name)}" for name in PACKAGES))


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    return found[1] if found else platform.processor()


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "(not installed)"
