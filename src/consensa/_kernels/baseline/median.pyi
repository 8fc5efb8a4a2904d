from numpy import ndarray

def reallocate(
    codes: ndarray,
    offsets: ndarray,
    weights: ndarray,
    repeats: ndarray,
    rows: ndarray,
    logs: ndarray | None,
    remove: bool,
    labels: ndarray,
    counts: ndarray,
    sizes: ndarray,
    costs: ndarray,
) -> float: ...
