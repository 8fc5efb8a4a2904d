from numpy import ndarray

def count(
    codes: ndarray,
    offsets: ndarray,
    labels: ndarray,
    before: ndarray | None,
    repeats: ndarray | None,
    k: int,
    n_threads: int,
) -> ndarray: ...
def occupied(
    counts: ndarray, offsets: ndarray, slots: ndarray, n_threads: int
) -> tuple[tuple[ndarray, ndarray, ndarray], ndarray]: ...
def overlaps(
    columns: ndarray, offsets: ndarray, repeats: ndarray | None, out: ndarray, n_threads: int
) -> None: ...
def gather_overlaps(upper: ndarray, slots: ndarray, out: ndarray) -> None: ...
