from numpy import ndarray

def cohesion(
    rows: ndarray,
    columns: ndarray,
    counts: ndarray,
    owners: ndarray,
    weights: ndarray,
    n: int,
    m: int,
    n_threads: int,
) -> ndarray: ...
def distances(
    rows: ndarray,
    columns: ndarray,
    counts: ndarray,
    edges: ndarray,
    n: int,
    squarings: int,
    reluctance: float,
    n_threads: int,
) -> ndarray: ...
