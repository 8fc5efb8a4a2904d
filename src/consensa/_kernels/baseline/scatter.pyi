from numpy import ndarray

def add_points(
    x: ndarray, labels: ndarray, origin: ndarray, sums: ndarray, sizes: ndarray, n_threads: int
) -> None: ...
def add_distances(
    x: ndarray,
    labels: ndarray,
    origin: ndarray,
    centres: ndarray,
    squared: bool,
    spread: ndarray,
    n_threads: int,
) -> None: ...
def worst_ratios(
    centres: ndarray,
    spread: ndarray,
    zeros: ndarray,
    first: int,
    last: int,
    out: ndarray,
    n_threads: int,
) -> None: ...
def squares_to_centres(
    x: ndarray, anchors: ndarray, shifts: ndarray, out: ndarray, n_threads: int
) -> None: ...
