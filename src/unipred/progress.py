"""A channel on which a long computation says how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def report(fraction: float, message: str) -> None:
    """Tell the current listener, if there is one, that ``fraction`` of the work is done."""
    listener = _listener.get()
    if listener is not None:
        listener(fraction, message)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the reports made inside the block to ``listener``, which may raise to stop the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
