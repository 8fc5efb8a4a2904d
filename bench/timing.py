"""Measure a call, and print tables as Markdown."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import Any


def seconds(call: Callable[[], Any], budget: float = 0.4, rest: float = 0.15) -> float:
    """The median time of a warm call. A call of over two seconds is timed once, as it is."""
    # Idle threads of the call before spin for a while, and would take a core from this one.
    time.sleep(rest)
    started = time.perf_counter()
    call()
    if (first := time.perf_counter() - started) > 2:
        return first
    times: list[float] = []
    end = time.perf_counter() + budget
    while time.perf_counter() < end + (4 * budget if len(times) < 3 else 0):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return median(times)


def peak_bytes(call: Callable[[], Any]) -> int:
    """The most that Python and NumPy hold at once during a call."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def milliseconds(time_taken: float) -> str:
    return f"{1e3 * time_taken:,.0f}" if time_taken >= 0.1 else f"{1e3 * time_taken:.3g}"


def times_faster(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.1f}x"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)
