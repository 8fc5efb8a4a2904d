"""The members that have a say, with weights in the form that the kernels take."""

from dataclasses import dataclass

import numpy as np

from .._checks import warn
from .._lazy import cached_property
from .combine import with_stand_ins
from .ensemble import Ensemble
from .sources import Source
from .vocabulary import Vocabulary

MOST_WHOLE_WEIGHT = 2**16 - 1


def are_small_integers(weights: np.ndarray) -> bool:
    listed = weights.astype(np.float64, copy=False).tolist()
    return sum(listed) <= MOST_WHOLE_WEIGHT and all(map(float.is_integer, listed))


@dataclass(frozen=True, eq=False)
class Voters:
    """Members of positive weight that label something.

    `members` are their places in the input, ascending; stand-ins have their soft member's.
    """

    source: Source
    weights: np.ndarray
    members: np.ndarray

    @classmethod
    def of(cls, ensemble: Ensemble) -> "Voters":
        source = ensemble.source
        weighted = ensemble.weights > 0
        members = (weighted & (source.vocabulary.n_labels > 0)).nonzero()[0]
        if not len(members):
            raise ValueError("data holds no votes: every label of a weighted member is missing.")
        if len(members) < ensemble.n_members:
            _warn_of_empty(ensemble, np.setdiff1d(weighted.nonzero()[0], members).tolist())
        if soft := [member for member in ensemble.seats if weighted[member]]:
            orders = {j: source.vocabulary.names[source.vocabulary.span(j)] for j in soft}
            source, members = with_stand_ins(source, members, ensemble.seats, orders)
            n_columns = np.bincount(members)[members]
            # Scaled up, so that whole weights stay whole.
            weights = ensemble.weights[members] * (n_columns.max() // n_columns)
        else:
            source = source.view(members) if len(members) < ensemble.n_members else source
            weights = ensemble.weights[members]
        if not are_small_integers(weights):
            # A smaller one has no more say, and its square would vanish.
            weights = np.maximum(weights / weights.max(), 1e-60)
        return cls(source, weights, members)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.source.vocabulary

    @cached_property
    def cluster_weights(self) -> np.ndarray:
        """The weight of each base cluster's member."""
        return self.weights[self.vocabulary.owners]


def _warn_of_empty(ensemble: Ensemble, empty: list[int]) -> None:
    if empty:
        names = ensemble.member_names or range(ensemble.n_members)
        listed = ", ".join(repr(names[member]) for member in empty[:8]) + ", ..." * (len(empty) > 8)
        warn(f"Members whose labels are all missing are left out: {listed}.")
