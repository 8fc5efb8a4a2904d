"""Consensus clustering and clustering scores, in linear time and memory."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._checks import ConsensusWarning

if TYPE_CHECKING:
    from . import compat, metrics, plot
    from ._threads import runtime_info
    from .comparison import Comparison, compare
    from .ensemble import Ensemble
    from .estimators import ConsensusClustering as ConsensusClustering
    from .estimators import LabelConsensus as LabelConsensus
    from .generate import make_ensemble
    from .methods.dispatch import consensus
    from .methods.graph import cspa, hbgf, lwgp
    from .methods.hypergraph import hgpa
    from .methods.linkage import eac, lwea
    from .methods.majority import majority_vote, weighted_vote
    from .methods.matching import align
    from .methods.median import median_partition
    from .methods.meta import mcla
    from .methods.mixture import mixture
    from .methods.similarity import ipc
    from .methods.site_weights import davies_bouldin_weights
    from .methods.voting import ipvc, ivc
    from .metrics.stability import coassociation
    from .result import Consensus, load
    from .selection import KSelection, select_k
    from .sites import SiteReport, read_reports, site_report

__version__ = "0.1.0"

# Names load on first use, so that importing the package costs next to nothing.
_SUBMODULES = ("compat", "metrics", "plot")
_NAMES = {
    "_threads": ("runtime_info",),
    "comparison": ("Comparison", "compare"),
    "ensemble": ("Ensemble",),
    "estimators": ("ConsensusClustering", "LabelConsensus"),
    "generate": ("make_ensemble",),
    "methods.dispatch": ("consensus",),
    "methods.graph": ("cspa", "hbgf", "lwgp"),
    "methods.hypergraph": ("hgpa",),
    "methods.meta": ("mcla",),
    "methods.linkage": ("eac", "lwea"),
    "methods.majority": ("majority_vote", "weighted_vote"),
    "methods.matching": ("align",),
    "methods.median": ("median_partition",),
    "methods.mixture": ("mixture",),
    "methods.similarity": ("ipc",),
    "methods.site_weights": ("davies_bouldin_weights",),
    "methods.voting": ("ipvc", "ivc"),
    "metrics.stability": ("coassociation",),
    "result": ("Consensus", "load"),
    "selection": ("KSelection", "select_k"),
    "sites": ("SiteReport", "read_reports", "site_report"),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

# The estimators are left out: `import *` must work without scikit-learn.
__all__ = [
    "Comparison", "Consensus", "ConsensusWarning", "Ensemble", "KSelection", "SiteReport", "align",
    "coassociation", "compare", "compat", "consensus", "cspa", "davies_bouldin_weights", "eac",
    "hbgf", "hgpa", "ipc", "ipvc", "ivc", "load", "lwea", "lwgp", "majority_vote", "make_ensemble",
    "mcla", "median_partition", "metrics", "mixture", "plot", "read_reports", "runtime_info",
    "select_k", "site_report", "weighted_vote",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*__all__, *_HOMES})
