"""Our time on each case, as a ratio to the fastest peer's in the same run."""

from collections.abc import Iterator
from functools import partial

from .cases import GROUPS, Case
from .timing import milliseconds, print_table, seconds, times_faster


def fastest_peer(case: Case, arguments: tuple[object, ...]) -> tuple[float, str] | None:
    functions = {name: case.peer(name) for name in case.peers}
    times = [(seconds(partial(f, *arguments)), name) for name, f in functions.items() if f]
    return min(times, default=None)


def _rows(cases: list[Case]) -> Iterator[list[str]]:
    for case in cases:
        if (arguments := case.make()) is None:
            continue
        peer = fastest_peer(case, arguments)
        cells = []
        for name, function in case.ours.items():
            taken = seconds(partial(function, *arguments))
            ratio = f" ({times_faster(peer[0] / taken)})" if peer else ""
            cells.append(f"{name} {milliseconds(taken)}{ratio}")
        shown = peer[1].partition(":")[0] if peer else ""
        yield [case.name, f"{shown} {milliseconds(peer[0])}" if peer else "none", "; ".join(cells)]


def report(group: str) -> None:
    print_table(
        f"Speed: {group}", ["Input", "Fastest peer, ms", "consensa, ms"], _rows(GROUPS[group])
    )
