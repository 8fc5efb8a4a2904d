"""Normalised cuts, through the eigenproblem of the base clusters."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._blas import serial_blas
from .._kmeans import kmeans
from ..ensemble.digest import Digest

_MOST_DENSE = 500
_FILTER_DEGREE = 6
_MOST_WORK = 50_000_000


def affords_eigenvectors(n_points: int, k: int) -> bool:
    return n_points * k * k <= _MOST_WORK


def top_eigenpairs(
    matrix: Any, n_pairs: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenpairs, in falling order, of a symmetric operator with spectrum in [0, 1]."""
    from scipy.linalg import eigh

    size = matrix.shape[0]
    n_pairs = min(n_pairs, size)
    if size > max(_MOST_DENSE, 6 * n_pairs):
        with serial_blas(size * size * n_pairs):
            return _filtered_subspace(matrix, n_pairs, rng)
    dense = matrix if isinstance(matrix, np.ndarray) else matrix @ np.eye(size)
    # Equal eigenvalues would leave the choice among their vectors to rounding.
    dense = dense + np.diag(np.linspace(1e-7, 0, size))
    with serial_blas(size**3):
        values, vectors = eigh(dense, subset_by_index=(size - n_pairs, size - 1))
    return values[::-1], vectors[:, ::-1]


def _filtered_subspace(
    matrix: Any, n_pairs: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Chebyshev subspace iteration: unlike Lanczos, it finds every copy of a repeated value."""
    vectors = matrix @ rng.standard_normal((matrix.shape[0], n_pairs + max(8, n_pairs // 4)))
    for _ in range(12):
        basis = np.linalg.qr(vectors)[0]
        image = matrix @ basis
        values, turn = np.linalg.eigh(basis.T @ image)
        values, turn = values[::-1], turn[:, ::-1]
        vectors, image = basis @ turn, image @ turn
        if np.linalg.norm((image - vectors * values)[:, :n_pairs], axis=0).max() < 1e-3:
            break
        # Damp all that lies below the block's own lowest value.
        half = max(values[-1], 0.05) / 2
        before, filtered = vectors, image / half - vectors
        for _ in range(_FILTER_DEGREE - 1):
            before, filtered = filtered, 2 * (matrix @ filtered / half - filtered) - before
        found, vectors = vectors, filtered
    else:
        vectors = found
    return values[:n_pairs], vectors[:, :n_pairs]


def embed_rows(
    digest: Digest, column_weights: np.ndarray, n_pairs: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The top eigenpairs of D^-1/2 H W H' D^-1/2, each row of the vectors up to a factor."""
    from scipy.sparse.linalg import aslinearoperator

    degrees = digest.one_hot @ (column_weights * digest.sizes)
    roots, mass = np.sqrt(column_weights), digest.repeats / degrees
    one_hot = digest.one_hot
    if len(roots) ** 2 <= max(_MOST_DENSE**2, 8 * one_hot.nnz) and len(roots) <= 3000:
        # In fixed point, so that the integer kernel can add the rows' weights.
        unit = mass.sum() / 2**60
        shared = replace(digest.block, repeats=(mass / unit).astype(np.int64)).overlaps()
        matrix = shared * (unit * roots) * roots[:, None]
    else:
        factor = (one_hot * np.sqrt(mass)[:, None] * roots).tocsr()
        matrix = aslinearoperator(factor.T) @ aslinearoperator(factor)
    values, vectors = top_eigenpairs(matrix, n_pairs, rng)
    kept = values > 1e-6
    return values[kept], one_hot @ (vectors[:, kept] * roots[:, None] / np.sqrt(values[kept]))


def unit_rows(points: np.ndarray) -> np.ndarray:
    """Rounded, so that no label hangs on the last bits of a BLAS call."""
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    return (points / np.maximum(lengths, 1e-9 * lengths.max())[:, None] * 2**14).round() / 2**14


def split(points: np.ndarray, weights: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Turn eigenvectors into clusters (Ng, Jordan and Weiss 2002)."""
    return kmeans(unit_rows(points), weights, k, rng)
