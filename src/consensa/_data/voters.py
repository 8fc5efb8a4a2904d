"""The members that have a say, with weights in the form that the kernels take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .ensemble import Ensemble
from .sources import Source
from .vocabulary import Vocabulary

MOST_WHOLE_WEIGHT = 2**16 - 1


def are_small_integers(weights: np.ndarray) -> bool:
    return bool(
        weights.max() <= MOST_WHOLE_WEIGHT
        and weights.sum() <= MOST_WHOLE_WEIGHT
        and (weights == weights.round()).all()
    )


@dataclass(frozen=True, eq=False)
class Voters:
    """Members of positive weight that label something. `members` are their places in the input."""

    source: Source
    weights: np.ndarray
    members: np.ndarray

    @classmethod
    def of(cls, ensemble: Ensemble) -> "Voters":
        source = ensemble.source
        members = ((ensemble.weights > 0) & (source.vocabulary.n_labels > 0)).nonzero()[0]
        if not len(members):
            raise ValueError("data holds no votes: every label of a weighted member is missing.")
        weights = ensemble.weights[members]
        if not are_small_integers(weights):
            # A smaller one has no more say, and its square would vanish.
            weights = np.maximum(weights / weights.max(), 1e-60)
        return cls(
            source.view(members) if len(members) < ensemble.n_members else source, weights, members
        )

    @property
    def vocabulary(self) -> Vocabulary:
        return self.source.vocabulary

    @cached_property
    def cluster_weights(self) -> np.ndarray:
        """The weight of each base cluster's member."""
        return self.weights[self.vocabulary.owners]
