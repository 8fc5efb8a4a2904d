from numpy import ndarray

BLOCK_WIDTH: int
LARGEST_TILE: int

def meet_later_tiles(
    blocks: ndarray,
    labels: ndarray,
    bounds: ndarray,
    tiles: ndarray,
    running: ndarray,
    own: ndarray,
    nearest: ndarray,
    for_rows: ndarray,
    n_threads: int,
) -> None: ...
