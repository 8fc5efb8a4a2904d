from typing import Any

from numpy import ndarray

class Rounds:
    parents: ndarray
    heights: ndarray
    def __init__(
        self, rule: dict[str, Any], weights: ndarray, n_leaves: int, complete: bool
    ) -> None: ...
    def read(
        self,
        codes: ndarray,
        offsets: ndarray,
        repeats: ndarray,
        order: ndarray,
        bounds: ndarray,
        n_threads: int,
    ) -> None: ...
    def index(self) -> int: ...
    def search(self, first: int, last: int, n_threads: int) -> None: ...
    def merge(self, n_threads: int) -> None: ...

def chain(agreeing: ndarray, pairs: ndarray, threshold: float) -> tuple[ndarray, ndarray]: ...
def roots(parents: ndarray) -> tuple[ndarray, int]: ...
