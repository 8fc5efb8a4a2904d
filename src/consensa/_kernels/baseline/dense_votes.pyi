from numpy import ndarray

def items_to_alignment(buffer: ndarray) -> int: ...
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
    mark: int,
    table: ndarray,
) -> None: ...
def best_clusters(
    codes: ndarray,
    offsets: ndarray,
    table: ndarray,
    labels: ndarray,
    margins: ndarray | None,
    tops: ndarray | None,
    n_threads: int,
) -> None: ...
def scores(codes: ndarray, offsets: ndarray, table: ndarray, out: ndarray) -> None: ...
