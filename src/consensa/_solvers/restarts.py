"""When to stop iterating, and when to stop starting again."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

from .. import _tuning


class Scored(Protocol):
    @property
    def objective(self) -> float: ...


Run = TypeVar("Run", bound=Scored)


def best_of(
    attempt: Callable[[int], Run], most: int, times: int | None, closeness: float = _tuning.RECURS
) -> Run:
    """Return the run of least objective, of `most`; stop once it was reached so many `times`."""
    best = attempt(0)
    objectives = [best.objective]
    for start in range(1, most):
        run = attempt(start)
        objectives.append(run.objective)
        if run.objective < best.objective - _tuning.TIE:
            best = run
        reach = best.objective + closeness * abs(best.objective) + _tuning.TIE
        if times is not None and sum(objective <= reach for objective in objectives) >= times:
            break
    return best


class Stopping:
    """Ends a loop at a fixed point, on coming back to an earlier state, or after `max_iter`."""

    def __init__(self, max_iter: int) -> None:
        self.max_iter, self.n_iter = max_iter, 0
        self._states: set[Hashable] = set()

    def reached(self, settled: bool, state: Hashable) -> bool:
        self.n_iter += 1
        stop = settled or state in self._states or self.n_iter == self.max_iter
        self._states.add(state)
        return stop
