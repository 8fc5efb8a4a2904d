"""The options that every method takes."""

import inspect
from functools import partial
from typing import Any, TypedDict

from .._docs import F, documented
from .._threads import thread_limit
from ..ensemble import Ensemble


class Options(TypedDict, total=False):
    weights: Any
    random_state: Any
    n_threads: int | None
    progress: bool | None
    sample_axis: int | None
    missing_label: Any
    out: Any


DEFAULTS: dict[str, Any] = dict.fromkeys(Options.__annotations__) | {
    "random_state": 0,
    "missing_label": -1,
}

_with_docs = documented(
    data="""\
data : Ensemble, or anything that one takes
    Labels of shape (n_samples, n_members), or one label vector a member.
n_clusters : int, optional
    By default it is chosen from the ensemble, and ``result.k_evidence`` shows why.""",
    iterative="""\
init : array of shape (n_samples,), optional
    Labels to start from, in place of the seeded starts.
n_init : int, optional
    The number of starts. By default up to 10, fewer for a large k or once the best recurs.
max_iter : int, default 100
    The most sweeps over the samples.""",
    reference="""\
reference : int, str or array of shape (n_samples,), optional
    A member's place or name, "finest" for the member with the most clusters, or labels. By
    default the member with `n_clusters` clusters that agrees best with the rest or, if there
    is none, a seeded partition.""",
    balanced="""\
balanced : bool, default False
    Cut into parts of equal size with METIS, as the paper does, whatever the members say.
    Needs the `partition` extra.""",
    options="""\
weights, sample_axis, missing_label
    As for `Ensemble`.
random_state : int, NumPy generator or None, default 0
n_threads : int, optional
    By default what OpenMP and the CPU quota allow. It does not change the result.
progress : bool, optional
    Show progress; by default on a terminal, for long work.
out : array of shape (n_samples,), optional
    A signed integer array (memory map, Zarr, HDF5) to write the labels to.""",
)


def public_method(function: F) -> F:
    """Spell out the shared options in a method's signature and docstring."""
    signature = inspect.signature(function)
    own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    keyword = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    shared = [keyword(name, default=default) for name, default in DEFAULTS.items()]
    function.__signature__ = signature.replace(parameters=own + shared)  # type: ignore[attr-defined]
    return _with_docs(function)


def open_ensemble(data: Any, options: Options) -> Ensemble:
    """Encode the data, taking out of `options` those that concern it."""
    with thread_limit(options.get("n_threads")):
        return Ensemble(
            data,
            weights=options.pop("weights", None),
            sample_axis=options.pop("sample_axis", None),
            missing_label=options.pop("missing_label", -1),
        )
