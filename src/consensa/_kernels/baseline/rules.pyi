from numpy import ndarray

def member_totals(
    rows: ndarray, columns: ndarray, counts: ndarray, starts: ndarray, k: int, n_threads: int
) -> ndarray: ...
def shares(
    rows: ndarray, columns: ndarray, counts: ndarray, starts: ndarray, k: int, n_threads: int
) -> ndarray: ...
def mark_modes(
    rows: ndarray, columns: ndarray, counts: ndarray, starts: ndarray, k: int, n_threads: int
) -> ndarray: ...
def temper(columns: ndarray, counts: ndarray, n_roots: int, votes: ndarray) -> None: ...
def silence_minor(columns: ndarray, counts: ndarray, one_in: int, votes: ndarray) -> None: ...
def modes(
    rows: ndarray, columns: ndarray, counts: ndarray, starts: ndarray, k: int, n_threads: int
) -> ndarray: ...
def agreement(
    rows: ndarray,
    columns: ndarray,
    counts: ndarray,
    vote_rows: ndarray,
    vote_columns: ndarray,
    votes: ndarray,
    starts: ndarray,
    weights: ndarray,
    n_threads: int,
) -> float: ...
def widest_changes(
    rows_a: ndarray,
    columns_a: ndarray,
    votes_a: ndarray,
    rows_b: ndarray,
    columns_b: ndarray,
    votes_b: ndarray,
    owners: ndarray,
    out: ndarray,
) -> None: ...
