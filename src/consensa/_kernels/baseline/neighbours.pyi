from numpy import ndarray

def keep_nearest(
    products: ndarray, own: ndarray, norms: ndarray, squares: ndarray, places: ndarray
) -> None: ...
