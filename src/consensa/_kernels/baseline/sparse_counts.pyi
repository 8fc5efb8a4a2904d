from numpy import ndarray

def occupied(counts: ndarray, slots: ndarray) -> tuple[ndarray, ndarray, ndarray]: ...
def sort_rows(labels: ndarray, before: ndarray | None, k: int) -> tuple[ndarray, ndarray]: ...
def tabulate(
    codes: ndarray,
    offsets: ndarray,
    slots: ndarray,
    repeats: ndarray | None,
    order: ndarray,
    bounds: ndarray,
    sizes: ndarray,
    n_threads: int,
) -> tuple[ndarray, ndarray, ndarray]: ...
