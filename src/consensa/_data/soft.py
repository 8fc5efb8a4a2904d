"""Soft members, and the hard members that stand in for them.

Each sample deals a few seats to the clusters, in proportion to its shares. With every sample's
seats sorted in one order of the clusters, seat r of all samples is a hard clustering, and samples
with like shares agree in most of them. The likeliest cluster is one more, and breaks the ties of
rounding. Together they have the member's weight.
"""

from typing import Any

import numpy as np

from .. import _tuning_data

_SHARES_PER_STEP = 1 << 16


def is_soft(member: Any) -> bool:
    if isinstance(member, list | tuple):
        return (
            len(member) > 0
            and isinstance(member[0], list | tuple | np.ndarray)
            and np.ndim(member[0]) == 1
        )
    return len(getattr(member, "shape", ())) == 2


def seats_of(member: Any, what: str) -> np.ndarray:
    """Return each sample's seats as column numbers, the likeliest first; -1 in a row of NaN."""
    try:
        shares = member.tocsr() if hasattr(member, "tocsr") else np.asarray(member, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{what} must be 1D labels, a matrix of shares, or clusters that are each a set."
        ) from error
    n, k = shares.shape
    seats = np.empty((n, _tuning_data.SOFT_SEATS), np.min_scalar_type(-k - 1))
    step = max(1, _SHARES_PER_STEP // max(k, 1))
    for start in range(0, n, step):
        part = shares[start : start + step]
        part = part.toarray().astype(np.float64) if hasattr(part, "toarray") else part
        seats[start : start + step] = _dealt(part, _voting_rows(part, start, what))
    return seats


def _voting_rows(shares: np.ndarray, start: int, what: str) -> np.ndarray:
    voting = ~np.isnan(shares).all(axis=1)
    sums = shares.sum(axis=1)
    right = (np.abs(sums - 1) <= _tuning_data.SOFT_SUM_TOLERANCE) & (shares >= 0).all(axis=1)
    if len(wrong := np.flatnonzero(voting & ~right)):
        raise ValueError(
            f"{what} is a matrix and not 1D, so its rows must be shares that sum to 1, none "
            f"negative; row {start + wrong[0]} sums to {sums[wrong[0]]:.4g}, and its least is "
            f"{shares[wrong[0]].min():.4g}. A row of NaN is no vote."
        )
    return voting


def _dealt(shares: np.ndarray, voting: np.ndarray) -> np.ndarray:
    """Each seat goes to the cluster that is owed most, which is rounding by largest remainder."""
    owed, rows = np.nan_to_num(shares) * _tuning_data.SOFT_SEATS, np.arange(len(shares))
    seats = np.full((_tuning_data.SOFT_SEATS, len(shares)), -1)
    for seat in seats if voting.any() else ():
        owed.argmax(axis=1, out=seat)
        owed[rows, seat] -= 1
    return np.where(voting, seats, -1).T


def stand_ins(seats: np.ndarray, order: np.ndarray) -> list[np.ndarray]:
    """The hard members for these seats. `order` has the columns by their first win."""
    columns = np.arange(-1, max(seats.max(), order.max(initial=0)) + 1)
    order = np.concatenate([order, np.setdiff1d(columns, order)]).astype(np.int32)
    ranks = order.argsort().astype(np.int32)[seats + 1]
    ranks.sort(axis=1)
    return [seats[:, 0], *order[ranks.T]]
