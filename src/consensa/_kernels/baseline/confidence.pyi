from numpy import ndarray

def voting_weight(
    codes: ndarray, offsets: ndarray, weights: ndarray, out: ndarray, n_threads: int
) -> None: ...
def find_peaks(
    bounds: ndarray, clusters: ndarray, shares: ndarray, slots: ndarray, peaks: ndarray
) -> None: ...
def reach(
    codes: ndarray,
    offsets: ndarray,
    peaks: ndarray,
    bounds: ndarray,
    clusters: ndarray,
    shares: ndarray,
    own: ndarray,
    out: ndarray,
    n_threads: int,
) -> None: ...
