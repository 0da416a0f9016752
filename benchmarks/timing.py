"""Measuring CPU time and memory."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")


def timed(work: Callable[[], Answer]) -> tuple[float, Answer]:
    """The CPU seconds that one call takes, and its answer."""
    start = time.process_time()
    answer = work()
    # Some systems' clocks tick too slowly to see a short call.
    return max(time.process_time() - start, 1e-7), answer


def typical(work: Callable[[], Answer], budget: float = 0.3) -> tuple[float, Answer]:
    """The median CPU seconds of up to 25 calls that start within ``budget``, and an answer."""
    seconds, answer = timed(work)
    times = [seconds]
    while sum(times) < budget and len(times) < 25:
        times.append(timed(work)[0])
    return statistics.median_low(times), answer


def peak_bytes(work: Callable[[], object]) -> int:
    """The most memory that one call holds at once, its answer included."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
