"""What a speed case is, and the pieces that many are built from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import consensa as cs
from consensa._methods.dispatch import METHODS

from .. import peers
from ..workloads import planted

Call = Callable[..., Any]


@dataclass(frozen=True)
class Case:
    """`make` returns the arguments of every call, or None if the data are not at hand."""

    name: str
    make: Callable[[], tuple[Any, ...] | None]
    ours: dict[str, Call]
    peers: tuple[str, ...] = ()
    drive: Callable[[Call], Call] = field(default=lambda peer: peer)

    def peer(self, name: str) -> Call | None:
        function = peers.load(name)
        return None if function is None else self.drive(function)


def methods(*names: str) -> dict[str, Call]:
    return {name: partial(cs.consensus, method=name) for name in names}


def _leaving_k(labels: Any, _: int, **options: Any) -> cs.Consensus:
    return cs.consensus(labels, **options)


def without_k(*names: str) -> dict[str, Call]:
    return {f"{name}, no k": partial(_leaving_k, method=name) for name in names}


# Each takes labels and k.
EVERY_METHOD = methods(*(name for name in METHODS if name != "majority_linkage")) | without_k(
    "majority_linkage"
)


def ensemble(n: float, k: int = 10, form: Call = lambda labels: labels, **shape: Any) -> Call:
    """Make planted labels and their k."""
    return lambda: (form(planted(int(n), k=k, **shape)[0]), k)


def drawn(workload: Call, n: float, *settings: Any) -> Call:
    """Make a workload's labels and their true k."""

    def make() -> tuple[Any, int]:
        labels, truth = workload(int(n), *settings)
        return labels, int(truth.max()) + 1

    return make
