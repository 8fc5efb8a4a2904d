from numpy import ndarray

def measure_nodes(
    rows: ndarray, columns: ndarray, counts: ndarray, starts: ndarray, sizes: ndarray,
    weights: ndarray, children: ndarray,
) -> tuple[ndarray, ndarray]: ...  # fmt: skip
def fineness_spread(starts: ndarray, sizes: ndarray, weights: ndarray) -> float: ...
def worths(
    measures: ndarray,
    children: ndarray,
    sizes: ndarray,
    recall_power: float,
    precision_power: float,
    power: float,
    k: int,
    bonus: float,
) -> ndarray: ...
def select_nodes(children: ndarray, worth: ndarray, k: int) -> tuple[ndarray, int, ndarray]: ...
