from numpy import ndarray

def items_to_alignment(buffer: ndarray) -> int: ...
def pack(
    votes: ndarray,
    weights: ndarray,
    owners: ndarray,
    bias: ndarray | None,
    slots: ndarray,
    scale: float,
    mark: int,
    table: ndarray,
    n_threads: int,
) -> None: ...
def best_clusters(
    codes: ndarray,
    offsets: ndarray,
    table: ndarray,
    labels: ndarray,
    leads: ndarray | None,
    tops: ndarray | None,
    n_threads: int,
) -> None: ...
def scores(codes: ndarray, offsets: ndarray, table: ndarray, out: ndarray) -> None: ...
