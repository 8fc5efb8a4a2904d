from numpy import ndarray

def similarities(
    columns: ndarray,
    offsets: ndarray,
    weights: ndarray,
    has_missing: bool,
    chosen: ndarray,
    out: ndarray,
    n_threads: int,
) -> None: ...
def group_similarities(
    columns: ndarray,
    offsets: ndarray,
    weights: ndarray,
    has_missing: bool,
    bounds: ndarray,
    shares: ndarray,
    first: int,
    last: int,
    scratch: ndarray,
    out: ndarray,
) -> None: ...
def tally_pairs(
    columns: ndarray,
    offsets: ndarray,
    weights: ndarray,
    has_missing: bool,
    repeats: ndarray | None,
    first: int,
    last: int,
    histogram: ndarray,
) -> None: ...
def row_sums(
    codes: ndarray, offsets: ndarray, by_slot: ndarray, out: ndarray, n_threads: int
) -> None: ...
def best_moves(
    left_bounds: ndarray,
    left_columns: ndarray,
    left_values: ndarray,
    bounds: ndarray,
    clusters: ndarray,
    values: ndarray,
    degrees: ndarray,
    costs: ndarray,
    least: float,
    out: ndarray,
    links: ndarray,
    touched: ndarray,
) -> None: ...
