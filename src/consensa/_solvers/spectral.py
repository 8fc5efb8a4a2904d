"""Normalised cuts, by eigenvectors."""

from typing import Any

import numpy as np

from .. import _tuning
from .._blas import serial_blas
from .._checks import check_memory
from .kmeans import kmeans


def affords_eigenvectors(n_points: int, k: int) -> bool:
    return n_points * k * k <= _tuning.WORK_FOR_EIGENVECTORS


def top_eigenpairs(
    matrix: Any, n_pairs: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenpairs, in falling order, of a symmetric operator with spectrum in [0, 1]."""
    from scipy.linalg import eigh

    size = matrix.shape[0]
    n_pairs = min(n_pairs, size)
    if size > max(_tuning.DENSE_EIGENPROBLEM, 6 * n_pairs):
        with serial_blas(size * size * n_pairs):
            if (found := _filtered_subspace(matrix, n_pairs, rng)) is not None:
                return found
        check_memory(24 * size**2, f"The eigenproblem of {size:,} base clusters")
    dense = matrix if isinstance(matrix, np.ndarray) else matrix @ np.eye(size)
    # Equal eigenvalues would leave the choice among their vectors to rounding.
    dense = dense + np.diag(np.linspace(1e-7, 0, size))
    with serial_blas(size**3):
        values, vectors = eigh(dense, subset_by_index=(size - n_pairs, size - 1))
    return values[::-1], vectors[:, ::-1]


def _filtered_subspace(
    matrix: Any, n_pairs: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray] | None:
    """Chebyshev subspace iteration; None unless it converges.

    Unlike Lanczos, it finds every copy of a repeated value.
    """
    vectors = matrix @ rng.standard_normal((matrix.shape[0], n_pairs + max(8, n_pairs // 4)))
    for _ in range(_tuning.EIGEN_ROUNDS):
        basis = np.linalg.qr(vectors)[0]
        image = matrix @ basis
        values, turn = np.linalg.eigh(basis.T @ image)
        values, turn = values[::-1], turn[:, ::-1]
        vectors, image = basis @ turn, image @ turn
        if (
            np.linalg.norm((image - vectors * values)[:, :n_pairs], axis=0).max()
            < _tuning.EIGEN_ERROR
        ):
            return values[:n_pairs], vectors[:, :n_pairs]
        # Damp all that lies below the block's own lowest value.
        half = max(values[-1], 0.05) / 2
        before, filtered = vectors, image / half - vectors
        for _ in range(_tuning.EIGEN_FILTER_DEGREE - 1):
            before, filtered = filtered, 2 * (matrix @ filtered / half - filtered) - before
        vectors = filtered
    return None


def unit_rows(points: np.ndarray) -> np.ndarray:
    """Rounded, so that no label hangs on the last bits of a BLAS call."""
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    scaled = points / np.maximum(lengths, 1e-9 * lengths.max())[:, None]
    np.rint(np.multiply(scaled, 2**14, out=scaled), out=scaled)
    return np.multiply(scaled, 2**-14, out=scaled)


def split(points: np.ndarray, weights: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Turn eigenvectors into clusters (Ng, Jordan and Weiss 2002)."""
    return kmeans(unit_rows(points), weights, k, rng)
