from numpy import ndarray

def measure_nodes(
    rows: ndarray, columns: ndarray, counts: ndarray, starts: ndarray, sizes: ndarray,
    weights: ndarray, children: ndarray,
) -> tuple[ndarray, ndarray]: ...  # fmt: skip
def select_nodes(children: ndarray, worth: ndarray, k: int) -> tuple[ndarray, ndarray]: ...
