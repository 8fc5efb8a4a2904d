from numpy import ndarray

def cuts(
    bounds: ndarray, ends: ndarray, weights: ndarray, labels: ndarray, cut: ndarray, volume: ndarray
) -> None: ...
def move_nodes(
    bounds: ndarray,
    ends: ndarray,
    weights: ndarray,
    degrees: ndarray,
    price: float,
    labels: ndarray,
    volumes: ndarray,
    waiting: ndarray,
) -> int: ...
def contract(
    bounds: ndarray,
    ends: ndarray,
    weights: ndarray,
    labels: ndarray,
    order: ndarray,
    new_bounds: ndarray,
    new_ends: ndarray,
    new_weights: ndarray,
) -> None: ...
def link(
    bounds: ndarray,
    ends: ndarray,
    weights: ndarray,
    volumes: ndarray,
    children: ndarray,
    between: ndarray,
    heights: ndarray,
) -> int: ...
