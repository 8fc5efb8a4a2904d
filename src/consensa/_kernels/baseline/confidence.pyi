from numpy import ndarray

def voting_weight(
    codes: ndarray, offsets: ndarray, weights: ndarray, out: ndarray, n_threads: int
) -> None: ...
def find_peaks(
    clusters: ndarray,
    columns: ndarray,
    shares: ndarray,
    slots: ndarray,
    peaks: ndarray,
    spans: ndarray,
) -> None: ...
def rate(
    codes: ndarray,
    offsets: ndarray,
    peaks: ndarray,
    spans: ndarray,
    clusters: ndarray,
    shares: ndarray,
    own: ndarray,
    best: ndarray,
    affinities: ndarray,
    leads: ndarray,
    unanimous: float,
    full_reach: float,
    rival_weight: float,
    out: ndarray,
    n_threads: int,
) -> None: ...
