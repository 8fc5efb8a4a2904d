from numpy import ndarray

def denoise(
    rows: ndarray,
    columns: ndarray,
    counts: ndarray,
    starts: ndarray,
    weights: ndarray,
    totals: ndarray,
    modes: ndarray,
    prior: float,
    n_threads: int,
) -> tuple[ndarray, ndarray, ndarray]: ...
def log_gains(
    rows: ndarray,
    columns: ndarray,
    counts: ndarray,
    owners: ndarray,
    rates: ndarray,
    amounts: ndarray,
) -> tuple[ndarray, ndarray, ndarray]: ...
def share_rows(
    scores: ndarray,
    tops: ndarray,
    rows: ndarray,
    repeats: ndarray,
    nats: float,
    parts: float,
    logs: ndarray,
) -> tuple[ndarray, ndarray, ndarray]: ...
def residuals(
    observed: ndarray, counts: ndarray, offsets: ndarray, member: int
) -> tuple[float, float, float]: ...
def stray_cells(
    rows: ndarray, columns: ndarray, counts: ndarray, starts: ndarray, k: int, unit: float
) -> tuple[float, float, float]: ...
def least_rank(
    rows: ndarray,
    columns: ndarray,
    counts: ndarray,
    starts: ndarray,
    k: int,
    unit: float,
    member: int,
) -> float: ...
