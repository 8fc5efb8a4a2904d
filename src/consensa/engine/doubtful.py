"""Sweeps that look only at rows in doubt, and give exactly what a full sweep would.

A row cannot move if its cluster led by more than the change of table can make up.
"""

from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from ..ensemble.block import Block
from ..ensemble.sources import Source
from ..model import Model
from .tally import NEVER, Sweep, add_sweeps, count_block, tally_block

_SURE = np.iinfo(np.int32).max
_ONE_DOUBTFUL_IN = 200


@dataclass
class _Leads:
    """Every row's lead under a model, and how much of it has been at risk since."""

    model: Model
    margins: np.ndarray
    at_risk: float = 0


def sweep_resident(block: Block, model: Model, before: Sweep | None) -> Sweep:
    packed = model.packed(block)
    if before is not None and (leads := before.shortcut) is not None:
        assert before.clusters is not None
        leads.at_risk = max(leads.at_risk, model.most_gain(leads.model, block.vocabulary.owners))
        rows = np.flatnonzero(leads.margins <= int(min(leads.at_risk, _SURE)))
        if len(rows) < len(block) // 6:
            doubtful, earlier = block.take(rows), replace(before, clusters=before.clusters[rows])
            done = count_block(doubtful, packed.best(doubtful), model.n_clusters, earlier)
            before.clusters[rows] = done.clusters
            return replace(done, clusters=before.clusters, shortcut=leads)
    margins = np.empty(len(block), np.int32)
    done = count_block(block, packed.best(block, margins), model.n_clusters, before)
    return replace(done, shortcut=_Leads(model, margins))


@dataclass
class _Kept:
    """The few rows kept in memory from a pass; all others led by `least_lead` or more."""

    model: Model
    least_lead: int
    block: Block
    positions: np.ndarray
    others: Sweep


def sweep_deferred(source: Source, model: Model, before: Sweep | None) -> Sweep:
    kept = None if before is None else before.shortcut
    if kept is None or model.most_gain(kept.model, source.vocabulary.owners) >= kept.least_lead:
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
    leads, codes, positions = zip(*kept, strict=True)
    block = Block.canonical(np.concatenate(codes), source.vocabulary)
    return _Kept(model, min(leads), block, np.concatenate(positions), others)


def _settle_block(block: Block, model: Model) -> tuple[Sweep, int, np.ndarray, np.ndarray]:
    """Count all but the rows of least lead; return those, and the least lead of the rest."""
    leads = np.empty(len(block), np.int32)
    clusters = model.packed(block).best(block, leads)
    leads[clusters < 0] = _SURE
    probes = np.sort(np.append(leads[::31], np.int32(_SURE)))
    least_lead = int(probes[len(probes) // _ONE_DOUBTFUL_IN])
    rows = np.flatnonzero(leads < least_lead)
    clusters[rows] = -1
    settled = tally_block(block, clusters, model.n_clusters)
    return settled, least_lead, block.ranks(block.codes[rows]), rows + block.start
