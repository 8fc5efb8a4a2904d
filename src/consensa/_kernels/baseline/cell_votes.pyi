from numpy import ndarray

def note_peaks(spans: ndarray, entries: ndarray, longest: int, peaks: ndarray) -> None: ...
def best_clusters(
    codes: ndarray,
    offsets: ndarray,
    spans: ndarray,
    entries: ndarray,
    peaks: ndarray,
    longest: int,
    mark: int,
    labels: ndarray,
    margins: ndarray | None,
    tops: ndarray | None,
    n_threads: int,
) -> None: ...
