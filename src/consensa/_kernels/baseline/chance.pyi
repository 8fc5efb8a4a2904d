from numpy import ndarray

def expected_information(
    sizes_a: ndarray, sizes_b: ndarray, times_b: ndarray, n: float, out: ndarray, n_threads: int
) -> None: ...
