"""Pictures of a consensus. Each draws on `ax`, or on a new figure, and returns the axes."""

from ._curves import k_curves
from ._heatmap import heatmap
from ._splits import splits
from ._summaries import confidence, members
from ._transitions import transitions

__all__ = ["confidence", "heatmap", "k_curves", "members", "splits", "transitions"]
