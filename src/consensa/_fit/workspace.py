"""One call's ensemble, and what is derived from it more than once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from .. import _tuning
from .._data.coreset import Coreset, make_coreset
from .._data.ensemble import Ensemble, numbered_labels
from .._data.voters import Voters

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Workspace:
    ensemble: Ensemble
    voters: Voters
    seed: int
    memo: dict[Hashable, Any]

    def rng(self, purpose: int = 0) -> np.random.Generator:
        return _generator(self.seed, purpose)

    def draws(self, n: int) -> np.ndarray:
        """`rng().random(n)`, kept: most calls share a seed, and a small one feels the seeding."""
        return _draws(self.seed, n)

    def once(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """function(self, *arguments), computed once a call."""
        if (key := (function, *arguments)) not in self.memo:
            self.memo[key] = function(self, *arguments)
        return self.memo[key]

    def coreset_of(self, size: int, k: int) -> Coreset:
        size = max(size, _tuning.ROWS_PER_CLUSTER * k)
        for known in self.memo.values():
            if isinstance(known, Coreset) and known.exact and len(known) < size:
                return known
        return self.once(_coreset, size)

    def numbered(self, labels: Any, what: str) -> tuple[Any, np.ndarray]:
        ensemble = self.ensemble
        return numbered_labels(
            labels, ensemble.n_samples, ensemble.index, ensemble.missing_label, what
        )


def _generator(seed: int, purpose: int) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64([seed, purpose]))


@lru_cache(maxsize=16)
def _draws(seed: int, n: int) -> np.ndarray:
    draws = _generator(seed, 0).random(n)
    draws.flags.writeable = False
    return draws


def _coreset(space: Workspace, size: int) -> Coreset:
    # As many spare rows as any k that this size serves could need.
    spare = size // _tuning.ROWS_PER_CLUSTER
    return make_coreset(space.voters, size, spare, partial(space.rng, 1))
