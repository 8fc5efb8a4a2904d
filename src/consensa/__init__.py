from ._checks import ConsensusWarning
from .ensemble import Ensemble
from .methods.voting import ivc, ipvc
from . import metrics
from .methods.graph import cspa, hbgf, lwgp, mcla, hgpa
from .methods.linkage import eac, lwea
from .methods.majority import majority_vote, weighted_vote
from .methods.median import median_partition
from .methods.mixture import mixture
from .methods.similarity import ipc
from .methods.site_weights import davies_bouldin_weights
