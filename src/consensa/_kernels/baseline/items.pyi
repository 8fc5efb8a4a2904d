from numpy import ndarray

def item_consensus(
    codes: ndarray,
    offsets: ndarray,
    weights: ndarray,
    spans: ndarray,
    clusters: ndarray,
    counts: ndarray,
    labelled: ndarray,
    labels: ndarray,
    out: ndarray,
    n_threads: int,
) -> None: ...
