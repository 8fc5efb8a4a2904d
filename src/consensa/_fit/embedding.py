"""The eigenvectors of a graph of rows, through the smaller eigenproblem of the base clusters."""

from dataclasses import replace

import numpy as np

from .. import _tuning
from .._data.coreset import Coreset
from .._solvers.spectral import top_eigenpairs


def embed_rows(
    coreset: Coreset, column_weights: np.ndarray, n_pairs: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The top eigenpairs of D^-1/2 H W H' D^-1/2, each row of the vectors up to a factor."""
    degrees = coreset.row_sums(column_weights * coreset.sizes)
    roots, mass = np.sqrt(column_weights), coreset.repeats / degrees
    n_votes = int(np.count_nonzero(coreset.block.codes))
    if (
        len(roots) ** 2 <= max(_tuning.DENSE_EIGENPROBLEM**2, 8 * n_votes)
        and len(roots) <= _tuning.MOST_DENSE_OVERLAPS
    ):
        # In fixed point, so that the integer kernel can add the rows' weights.
        unit = mass.sum() / 2**60
        shared = replace(coreset.block, repeats=(mass / unit).astype(np.int64)).overlaps()
        matrix = shared * (unit * roots) * roots[:, None]
    else:
        from scipy.sparse.linalg import aslinearoperator

        factor = (coreset.one_hot * np.sqrt(mass)[:, None] * roots).tocsr()
        matrix = aslinearoperator(factor.T) @ aslinearoperator(factor)
    values, vectors = top_eigenpairs(matrix, n_pairs, rng)
    kept = values > 1e-6
    return values[kept], coreset.row_sums(vectors[:, kept] * roots[:, None] / np.sqrt(values[kept]))
