"""The labs, one module a chapter: control values in, a figure out."""

import importlib
import pkgutil

from unipred.display import Lab


def all_labs() -> dict[str, Lab]:
    """Every lab of the book, by name."""
    found: dict[str, Lab] = {}
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        for value in vars(importlib.import_module(module.name)).values():
            if isinstance(value, Lab) and found.setdefault(value.name, value) is not value:
                raise ValueError(f"two labs are called {value.name}")
    return found
