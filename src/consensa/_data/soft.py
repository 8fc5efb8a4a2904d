"""Soft members, and the hard members that stand in for them.

Each sample deals a few seats to the clusters, in proportion to its shares, and seat r of all
samples is a hard clustering. The likeliest cluster is one more, and breaks the ties of rounding.
Together they have the member's weight.

Seats are sorted in one order of the clusters, and then rotated by a late digit of the top share.
With computed shares that digit is as good as random, so two samples agree by the product of their
shares, and doubtful samples form no cluster of their own. Round shares are not rotated, so that
two blocks of samples at (.55, .45) and (.45, .55) stay nearly alike.
"""

from typing import Any

import numpy as np

from .. import _tuning

_SHARES_PER_STEP = 1 << 16
# The sixth decimal: float32 still holds it.
_LATE_DIGIT = 1e6


def is_soft(member: Any) -> bool:
    if isinstance(member, list | tuple):
        return (
            len(member) > 0
            and isinstance(member[0], list | tuple | np.ndarray)
            and np.ndim(member[0]) == 1
        )
    return len(getattr(member, "shape", ())) == 2


def seats_of(member: Any, what: str) -> np.ndarray:
    """Return each sample's seats as column numbers, the likeliest first, and then its rotation.

    A row of NaN gets -1 throughout.
    """
    try:
        shares = member.tocsr() if hasattr(member, "tocsr") else np.asarray(member, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{what} must be 1D labels, a matrix of shares, or clusters that are each a set."
        ) from error
    n, k = shares.shape
    seats = np.empty((n, _tuning.SOFT_SEATS + 1), np.min_scalar_type(-k - 1))
    step = max(1, _SHARES_PER_STEP // max(k, 1))
    for start in range(0, n, step):
        part = shares[start : start + step]
        part = part.toarray().astype(np.float64) if hasattr(part, "toarray") else part
        seats[start : start + step] = _dealt(part, _voting_rows(part, start, what))
    return seats


def _voting_rows(shares: np.ndarray, start: int, what: str) -> np.ndarray:
    voting = ~np.isnan(shares).all(axis=1)
    sums = shares.sum(axis=1)
    right = (np.abs(sums - 1) <= _tuning.SOFT_SUM_TOLERANCE) & (shares >= 0).all(axis=1)
    if len(wrong := np.flatnonzero(voting & ~right)):
        raise ValueError(
            f"{what} is a matrix and not 1D, so its rows must be shares that sum to 1, none "
            f"negative; row {start + wrong[0]} sums to {sums[wrong[0]]:.4g}, and its least is "
            f"{shares[wrong[0]].min():.4g}. A row of NaN is no vote."
        )
    return voting


def _dealt(shares: np.ndarray, voting: np.ndarray) -> np.ndarray:
    """Each seat goes to the cluster that is owed most, which is rounding by largest remainder."""
    n_seats, shares, rows = _tuning.SOFT_SEATS, np.nan_to_num(shares), np.arange(len(shares))
    seats = np.full((n_seats + 1, len(shares)), -1)
    if voting.any():
        owed = shares * n_seats
        for seat in seats[:-1]:
            owed.argmax(axis=1, out=seat)
            owed[rows, seat] -= 1
        seats[-1] = np.rint(shares[rows, seats[0]] * _LATE_DIGIT) % n_seats
    return np.where(voting, seats, -1).T


def is_one_hot(seats: np.ndarray) -> bool:
    return bool((seats[:, :-1] == seats[:, :1]).all())


def stand_ins(seats: np.ndarray, order: np.ndarray) -> list[np.ndarray]:
    """The hard members for these seats. `order` has the columns by their first win."""
    seats, turns = seats[:, :-1].astype(np.int32), seats[:, -1]
    columns = np.arange(-1, max(seats.max(), order.max(initial=0)) + 1)
    order = np.concatenate([order, np.setdiff1d(columns, order)]).astype(np.int32)
    ranks = order.argsort().astype(np.int32)[seats + 1]
    ranks.sort(axis=1)
    rows, n_seats = np.arange(len(seats)), seats.shape[1]
    return [seats[:, 0], *(order[ranks[rows, (turns + r) % n_seats]] for r in range(n_seats))]
