import numpy as np

def kmeans_path(
    squares: np.ndarray,
    chosen: np.ndarray,
    ks: np.ndarray,
    draws: np.ndarray,
    most_bisections: int,
    margin: float,
) -> np.ndarray: ...
def scatters(squares: np.ndarray, labels: np.ndarray) -> np.ndarray: ...
