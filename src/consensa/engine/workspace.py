"""One call's ensemble, and what is derived from it more than once."""

from functools import partial

import numpy as np

from ..ensemble import Ensemble
from ..ensemble.digest import Digest, make_digest
from ..ensemble.voters import Voters
from .copies import Copies
from .diffusion import diffusion_tree, n_walkers
from .tree import Tree

_ROWS_PER_CLUSTER = 30


class Workspace:
    def __init__(self, ensemble: Ensemble, seed: int) -> None:
        self.ensemble = ensemble
        self.voters = Voters.of(ensemble)
        self.seed = seed
        self._digests: dict[int, Digest] = {}
        self._copies: dict[tuple[Digest, int], Copies] = {}
        self._trees: dict[tuple[Digest, int], tuple[np.ndarray, Tree, int]] = {}

    def rng(self, purpose: int = 0) -> np.random.Generator:
        return np.random.Generator(np.random.PCG64([self.seed, purpose]))

    def digest_of(self, size: int, k: int) -> Digest:
        size = max(size, _ROWS_PER_CLUSTER * k)
        for known in self._digests.values():
            if known.exact and len(known) < size:
                return known
        if size not in self._digests:
            # As many spare rows as any k that this size serves could need.
            spare = size // _ROWS_PER_CLUSTER
            self._digests[size] = make_digest(self.voters, size, spare, partial(self.rng, 1))
        return self._digests[size]

    def copies(self, digest: Digest, k: int) -> Copies:
        if (digest, k) not in self._copies:
            self._copies[digest, k] = Copies(digest, self.voters, k, self.rng())
        return self._copies[digest, k]

    def diffusion(self, digest: Digest, k: int) -> tuple[np.ndarray, Tree, int]:
        if (key := (digest, n_walkers(k))) not in self._trees:
            self._trees[key] = diffusion_tree(*key, self.rng())
        return self._trees[key]
