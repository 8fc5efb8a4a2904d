"""From a user's data to compact codes, in blocks of rows."""

from .ensemble import Ensemble

__all__ = ["Ensemble"]
