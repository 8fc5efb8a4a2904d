from numpy import ndarray

def reallocate(
    codes: ndarray,
    offsets: ndarray,
    weights: ndarray,
    repeats: ndarray | None,
    logs: ndarray | None,
    rows: ndarray,
    targets: ndarray | None,
    labels: ndarray,
    masses: ndarray,
    sizes: ndarray,
    spans: ndarray,
    clusters: ndarray,
    counts: ndarray,
    margins: ndarray,
    rivals: ndarray,
) -> float: ...
