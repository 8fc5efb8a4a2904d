"""What the choices of k and of the resolution share: one ensemble for each level tried."""

from typing import Any

import numpy as np

from .._data.ensemble import Ensemble
from .._methods.dispatch import consensus
from .._model.result import Consensus


def share_of(size: int, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """A mask that holds a random share of `size` places, and at least one."""
    return rng.permutation(size) < max(1, round(fraction * size))


def consensus_at(ensemble: Ensemble, k: int, seed: int) -> Consensus:
    """With fewer clusters than k only if every member has."""
    k = min(k, int(ensemble.n_clusters.max()))
    result = consensus(ensemble, k, random_state=seed, progress=False)
    # Past the true k the default keeps a speck rather than halve a cluster; a level should show
    # the split that the members make.
    if result.sizes.min() < np.bincount(ensemble.member(0) + 1)[1:].min() / 4:
        return consensus(ensemble, k, method="ipvc", random_state=seed, progress=False)
    return result


def frame_of(table: list[dict[str, Any]], key: str) -> Any:
    import pandas as pd

    return pd.DataFrame(table).set_index(key)
