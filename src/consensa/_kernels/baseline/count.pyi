from numpy import ndarray

def count(
    codes: ndarray,
    offsets: ndarray,
    labels: ndarray,
    before: ndarray | None,
    repeats: ndarray | None,
    counts: ndarray,
) -> None: ...
def overlaps(
    columns: ndarray, offsets: ndarray, repeats: ndarray | None, out: ndarray, n_threads: int
) -> None: ...
def recode(
    codes: ndarray, offsets: ndarray, ranks: ndarray, out: ndarray, n_threads: int
) -> None: ...
def first_samples(labels: ndarray, unseen: int, start: int, first: ndarray) -> None: ...
def rename(labels: ndarray, names: ndarray, n_threads: int) -> None: ...
