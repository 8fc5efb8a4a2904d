from numpy import ndarray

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
def match(
    bounds: ndarray, rows: ndarray, columns: ndarray, gains: ndarray, n_columns: int
) -> ndarray: ...
