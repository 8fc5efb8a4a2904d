from numpy import ndarray

def spread_seeds(
    columns: ndarray,
    offsets: ndarray,
    weights: ndarray,
    has_missing: bool,
    mass: ndarray,
    draws: ndarray,
    nearest: ndarray,
    most: int = ...,
    batch: int = ...,
    n_threads: int = ...,
) -> int: ...
