from numpy import ndarray

def seed_centres(points: ndarray, weights: ndarray, draws: ndarray) -> ndarray: ...
def lloyd_step(
    points: ndarray,
    weights: ndarray,
    centres: ndarray,
    start: int,
    stop: int,
    labels: ndarray,
    sums: ndarray,
) -> tuple[float, int]: ...
