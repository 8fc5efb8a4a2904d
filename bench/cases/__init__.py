"""The speed cases: an input, our calls on it, and the peers that do the same job."""

from . import ensembles, features, reading, scores
from .case import EVERY_METHOD, Call, Case, drawn, ensemble

__all__ = ["EVERY_METHOD", "GROUPS", "Call", "Case", "drawn", "ensemble"]

GROUPS = ensembles.GROUPS | scores.GROUPS | features.GROUPS | reading.GROUPS
