from numpy import ndarray

def usual_length(columns: ndarray) -> float: ...
def pack(
    rows: ndarray,
    columns: ndarray,
    votes: ndarray,
    floors: ndarray | None,
    weights: ndarray,
    owners: ndarray,
    slots: ndarray,
    scale: float,
    bias: ndarray,
    n_slots: int,
) -> tuple[ndarray, ndarray, ndarray, ndarray]: ...
def best_clusters(
    codes: ndarray,
    offsets: ndarray,
    spans: ndarray,
    entries: ndarray,
    floors: ndarray,
    base: ndarray,
    mark: int,
    unvoted: int,
    labels: ndarray,
    margins: ndarray | None,
    tops: ndarray | None,
    scratch: ndarray,
) -> None: ...
def scores(
    codes: ndarray,
    offsets: ndarray,
    spans: ndarray,
    entries: ndarray,
    floors: ndarray,
    base: ndarray,
    out: ndarray,
) -> None: ...
