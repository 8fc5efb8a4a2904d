from numpy import ndarray

def products(
    columns: ndarray,
    offsets: ndarray,
    weights: ndarray,
    order: ndarray,
    groups: ndarray,
    repeats: ndarray,
    out: ndarray,
) -> None: ...
