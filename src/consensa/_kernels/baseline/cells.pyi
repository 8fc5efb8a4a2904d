from numpy import ndarray

def occupied(counts: ndarray, slots: ndarray) -> tuple[ndarray, ndarray, ndarray]: ...
def sort_rows(labels: ndarray, before: ndarray | None, k: int) -> tuple[ndarray, ndarray]: ...
def tabulate(
    codes: ndarray,
    offsets: ndarray,
    slots: ndarray,
    repeats: ndarray | None,
    order: ndarray,
    bounds: ndarray,
    sizes: ndarray,
    n_threads: int,
) -> tuple[ndarray, ndarray, ndarray]: ...
def add(
    rows_a: ndarray,
    columns_a: ndarray,
    values_a: ndarray,
    rows_b: ndarray,
    columns_b: ndarray,
    values_b: ndarray,
) -> tuple[ndarray, ndarray, ndarray]: ...
def highest_rows(rows: ndarray, columns: ndarray, values: ndarray, out: ndarray) -> None: ...
def square_sums(
    rows: ndarray, columns: ndarray, values: ndarray, owners: ndarray, merged: ndarray, out: ndarray
) -> None: ...
def products(rows: ndarray, columns: ndarray, values: ndarray, out: ndarray) -> None: ...
