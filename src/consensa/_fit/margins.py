"""Sweeps that look only at rows in doubt, and give exactly what a full sweep would.

A row cannot move if its cluster led by more than the change of table can make up.
"""

from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from .. import _tuning
from .._data.block import Block
from .._data.sources import Source
from .._model.model import Model
from .tally import NEVER, Sweep, add_sweeps, count_block, tally_block

_SURE = np.iinfo(np.int32).max


@dataclass
class _Margins:
    """Every row's margin under a model, and how much of it has been at risk since."""

    model: Model
    margins: np.ndarray
    at_risk: float = 0


def sweep_resident(block: Block, model: Model, before: Sweep | None) -> Sweep:
    packed = model.packed(block)
    if before is not None and (known := before.shortcut) is not None:
        assert before.clusters is not None
        known.at_risk = max(known.at_risk, model.most_gain(known.model, block.vocabulary.owners))
        rows = np.flatnonzero(known.margins <= int(min(known.at_risk, _SURE)))
        if len(rows) < len(block) // 6:
            unsure, earlier = block.take(rows), replace(before, clusters=before.clusters[rows])
            done = count_block(unsure, packed.best(unsure), model.n_clusters, earlier)
            before.clusters[rows] = done.clusters
            return replace(done, clusters=before.clusters, shortcut=known)
    margins = np.empty(len(block), np.int32)
    done = count_block(block, packed.best(block, margins), model.n_clusters, before)
    return replace(done, shortcut=_Margins(model, margins))


@dataclass
class _Kept:
    """The few rows kept in memory from a pass; all others led by `least_margin` or more."""

    model: Model
    least_margin: int
    block: Block
    positions: np.ndarray
    others: Sweep


def sweep_deferred(source: Source, model: Model, before: Sweep | None) -> Sweep:
    kept = None if before is None else before.shortcut
    if kept is None or model.most_gain(kept.model, source.vocabulary.owners) >= kept.least_margin:
        kept = _pass_over(source, model)
    part = tally_block(kept.block, model.clusters(kept.block), model.n_clusters)
    first = np.append(kept.positions, NEVER)[np.minimum(part.first_samples(), len(kept.block))]
    return replace(add_sweeps(kept.others, replace(part, first=first)), shortcut=kept)


def _pass_over(source: Source, model: Model) -> _Kept:
    kept = []

    def keep(found: tuple[Sweep, int, np.ndarray, np.ndarray]) -> Sweep:
        kept.append(found[1:])
        return found[0]

    others = reduce(add_sweeps, map(keep, source.map(partial(_settle_block, model=model))))
    margins, codes, positions = zip(*kept, strict=True)
    block = Block.canonical(np.concatenate(codes), source.vocabulary)
    return _Kept(model, min(margins), block, np.concatenate(positions), others)


def _settle_block(block: Block, model: Model) -> tuple[Sweep, int, np.ndarray, np.ndarray]:
    """Count all but the rows of least margin; return those, and the least margin of the rest."""
    margins = np.empty(len(block), np.int32)
    clusters = model.packed(block).best(block, margins)
    margins[clusters < 0] = _SURE
    probes = np.sort(np.append(margins[::31], np.int32(_SURE)))
    least_margin = int(probes[len(probes) // _tuning.ONE_KEPT_IN])
    rows = np.flatnonzero(margins < least_margin)
    clusters[rows] = -1
    settled = tally_block(block, clusters, model.n_clusters)
    return settled, least_margin, block.ranks(block.codes[rows]), rows + block.start
