from numpy import ndarray

def sort_rows(labels: ndarray, before: ndarray | None, k: int) -> tuple[ndarray, ndarray]: ...
def tabulate(
    codes: ndarray,
    offsets: ndarray,
    slots: ndarray,
    repeats: ndarray | None,
    order: ndarray,
    bounds: ndarray,
    n_threads: int,
) -> tuple[tuple[ndarray, ndarray, ndarray], ndarray]: ...
