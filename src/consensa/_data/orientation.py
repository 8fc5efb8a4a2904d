"""Which way round an ensemble lies."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def default_axis(data: Any) -> int:
    """Lists and dicts hold one member an item; arrays and tables hold one sample a row."""
    return int(isinstance(data, list | tuple | Mapping))


def known_axis(data: Any, sample_axis: int | None) -> int:
    """The axis for a caller that can check the shape itself, so that no shape is refused."""
    return default_axis(data) if sample_axis is None else sample_axis


def fitted_axis(data: Any, n_members: int, sample_axis: int | None) -> int:
    """The axis of new samples: as the fitted ones were said to lie, if the shape allows."""
    axis = default_axis(data)
    if isinstance(data, list | tuple) and len(data):
        shape = (len(data), len(data[0]) if hasattr(data[0], "__len__") else 0)
    elif isinstance(data, np.ndarray) and data.ndim == 2:
        shape = data.shape
    else:
        return axis
    if sample_axis is not None and shape[1 - sample_axis] == n_members:
        return sample_axis
    return 0 if shape == (1, n_members) else axis


def checked_axis(sample_axis: Any) -> int | None:
    if not (sample_axis is None or (np.ndim(sample_axis) == 0 and sample_axis in (0, 1))):
        raise ValueError(f"sample_axis must be 0, 1 or None, not {sample_axis!r}.")
    return None if sample_axis is None else int(sample_axis)


def cure_for(data: Any) -> str:
    axis = default_axis(data)
    return f"Pass sample_axis={1 - axis} to turn it, or sample_axis={axis} to confirm."


def check_orientation(n_samples: int, n_members: int, cure: str) -> None:
    """Refuse a shape that nobody has confirmed, and that looks transposed."""
    if n_members > n_samples:
        raise ValueError(
            f"data reads as {n_samples} samples and {n_members} members, which looks the wrong "
            f"way round. {cure}"
        )


def check_length(n_labels: int, n_samples: int, n_members: int | None, what: str) -> None:
    """Refuse a labelling that does not fit an ensemble, and say if it would fit the transpose."""
    if n_labels != n_samples:
        hint = " If the ensemble lies the other way round, pass sample_axis."
        raise ValueError(
            f"{what} has {n_labels} labels, but there are {n_samples} samples."
            + hint * (n_labels == n_members)
        )
