from numpy import ndarray

def list_rows(columns: ndarray, offsets: ndarray, bounds: ndarray) -> ndarray: ...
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
    bounds: ndarray | None = ...,
    listed: ndarray | None = ...,
) -> int: ...
