"""Consensus clustering and clustering scores, in linear time and memory."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._checks import ConsensusWarning

if TYPE_CHECKING:
    from . import compat, metrics, plot
    from ._comparison import Comparison, compare
    from ._data.ensemble import Ensemble
    from ._features.estimators import ConsensusClustering as ConsensusClustering
    from ._features.estimators import LabelConsensus as LabelConsensus
    from ._features.members import make_ensemble
    from ._features.resolution import ResolutionSelection, select_resolution
    from ._features.selection import select_k
    from ._features.selection_result import KSelection
    from ._features.sites import SiteReport, read_reports, site_report
    from ._methods.align import align
    from ._methods.auto import auto
    from ._methods.dispatch import consensus
    from ._methods.graph import cspa, hbgf, lwgp
    from ._methods.hgpa import hgpa
    from ._methods.linkage import eac, lwea
    from ._methods.majority import majority_vote, weighted_vote
    from ._methods.majority_linkage import majority_linkage
    from ._methods.mcla import mcla
    from ._methods.median import median_partition
    from ._methods.mixture import mixture
    from ._methods.similarity import ipc
    from ._methods.site_weights import davies_bouldin_weights
    from ._methods.transitions import Transitions, transitions
    from ._methods.voting import ipvc, ivc
    from ._model.prototypes import FeatureModel
    from ._model.result import Consensus, load
    from ._threads import runtime_info
    from .metrics._stability import coassociation

__version__ = "0.2.0"

# Names load on first use, so that importing the package costs next to nothing.
_SUBMODULES = ("compat", "metrics", "plot")
_NAMES = {
    "_comparison": ("Comparison", "compare"),
    "_data.ensemble": ("Ensemble",),
    "_features.estimators": ("ConsensusClustering", "LabelConsensus"),
    "_features.members": ("make_ensemble",),
    "_features.resolution": ("ResolutionSelection", "select_resolution"),
    "_features.selection": ("select_k",),
    "_features.selection_result": ("KSelection",),
    "_features.sites": ("SiteReport", "read_reports", "site_report"),
    "_methods.align": ("align",),
    "_methods.auto": ("auto",),
    "_methods.dispatch": ("consensus",),
    "_methods.graph": ("cspa", "hbgf", "lwgp"),
    "_methods.hgpa": ("hgpa",),
    "_methods.linkage": ("eac", "lwea"),
    "_methods.majority": ("majority_vote", "weighted_vote"),
    "_methods.majority_linkage": ("majority_linkage",),
    "_methods.mcla": ("mcla",),
    "_methods.median": ("median_partition",),
    "_methods.mixture": ("mixture",),
    "_methods.similarity": ("ipc",),
    "_methods.site_weights": ("davies_bouldin_weights",),
    "_methods.transitions": ("Transitions", "transitions"),
    "_methods.voting": ("ipvc", "ivc"),
    "_model.prototypes": ("FeatureModel",),
    "_model.result": ("Consensus", "load"),
    "_threads": ("runtime_info",),
    "metrics._stability": ("coassociation",),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

# The estimators are left out: `import *` must work without scikit-learn.
__all__ = [
    "Comparison",
    "Consensus",
    "ConsensusWarning",
    "Ensemble",
    "FeatureModel",
    "KSelection",
    "ResolutionSelection",
    "SiteReport",
    "Transitions",
    "align",
    "auto",
    "coassociation",
    "compare",
    "compat",
    "consensus",
    "cspa",
    "davies_bouldin_weights",
    "eac",
    "hbgf",
    "hgpa",
    "ipc",
    "ipvc",
    "ivc",
    "load",
    "lwea",
    "lwgp",
    "majority_linkage",
    "majority_vote",
    "make_ensemble",
    "mcla",
    "median_partition",
    "metrics",
    "mixture",
    "plot",
    "read_reports",
    "runtime_info",
    "select_k",
    "select_resolution",
    "site_report",
    "transitions",
    "weighted_vote",
]


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*__all__, *_HOMES})
