"""`score` for clusterings, and `compare` for methods."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click
import numpy as np

from .. import _tuning, metrics
from .._comparison import DEFAULT_METHODS
from .._comparison import compare as compare_methods
from .._scores.formulas import SCORES
from . import _options as options
from ._cells import labels_of, numbers_of
from ._extras import read_features
from ._members import members_of
from ._options import reads_tables, say
from ._reading import read_table
from ._table import Reading
from ._writing import TABLES, check_outputs, write_rows

_OF_FEATURES = ("davies_bouldin", "calinski_harabasz", "silhouette")
_NAMES = (*SCORES, "bcubed", "pair_scores", "coverage", *_OF_FEATURES)


def _feature_scores(X: np.ndarray, labels: np.ndarray, names: Sequence[str]) -> dict[str, float]:
    """On the labelled samples; NaN where there is one cluster, or one a sample."""
    X, labels = X[labels >= 0], labels[labels >= 0]
    if not 0 < labels.max(initial=0) < len(labels) - 1:
        return dict.fromkeys(names, np.nan)
    return {name: getattr(metrics, f"{name}_score")(X, labels) for name in names}


@click.command()
@options.files
@options.truth
@click.option(
    "--metric", "names", multiple=True, type=click.Choice(_NAMES), metavar="NAME",
    help=f"Only this score, of {', '.join(_NAMES)}. May be repeated.",
)  # fmt: skip
@options.features
@click.option("--sample-weight", metavar="COLUMN", help="The column of the samples' weights.")
@click.option(
    "--unlabelled", type=click.Choice(["count", "drop"]), default="count",
    help="Whether samples that a clustering leaves out count against it [count].",
)  # fmt: skip
@options.output
@reads_tables
def score(
    files: Sequence[str], reading: Reading, truth: str | None,
    names: Sequence[str], features: str | None, sample_weight: str | None, unlabelled: str,
    output: str | None,
) -> None:  # fmt: skip
    """Score each clustering against the true classes, by default the first column.

    Writes CSV, one row a clustering. Samples without a true class are left out; the coverage is
    the share of the others that the clustering labels.

    \b
    consensa score runs.csv --truth species
    consensa score truth.csv labels.csv --id cell --metric adjusted_rand
    """
    check_outputs([*files, features], (output, TABLES))
    table = read_table(files, replace(reading, also=list(filter(None, (truth, sample_weight)))))
    truth, sample_weight = (name and table.key(name) for name in (truth, sample_weight))
    keys = [key for key in table.columns if key not in (truth, sample_weight)]
    external = [name for name in names if name not in _OF_FEATURES]
    internal = [name for name in names if name in _OF_FEATURES]
    if internal and features is None:
        raise ValueError(f"{internal[0]} needs --features.")
    # Any shape will do. The first column is checked too, as ids must not pass for the truth.
    members = members_of(table, keys, replace(reading, members_in_rows=True))
    members.summarise()
    if truth is None and keys[1:] and (external or not names):
        truth = keys[0]
        say(f"The truth is column {truth!r}; --truth names another.")
    if truth is None and (features is None or external or sample_weight):
        raise ValueError("There is nothing to score against: add a column of true classes.")
    if features is not None:
        X = read_features(features, reading, members)
        internal = internal or ["davies_bouldin"]
        if not names and len(X) <= _tuning.MOST_SAMPLES_FOR_SILHOUETTE:
            internal.append("silhouette")
        elif not names:
            say("The silhouette takes long at this size: ask for it with --metric silhouette.")
    classes = (
        None
        if truth is None or (names and not external)
        else labels_of(table, truth, reading.missing)
    )
    weights = None if sample_weight is None else numbers_of(table, sample_weight)
    rows = []
    for member, key in enumerate(keys):
        if key == truth:
            continue
        labels = members.ensemble.member(member)
        row: dict[str, Any] = {"clustering": key}
        if classes is None:
            row["coverage"] = float(np.mean(labels >= 0))
        else:
            row |= metrics.external_scores(
                classes, labels, names=[*external, "coverage"] if names else None,
                missing=unlabelled, sample_weight=weights,
            )  # fmt: skip
        rows.append(row | (_feature_scores(X, labels, internal) if internal else {}))
    if names and "coverage" not in names and all(row["coverage"] == 1 for row in rows):
        rows = [{name: x for name, x in row.items() if name != "coverage"} for row in rows]
    write_rows(output, rows)


@click.command()
@options.files
@options.n_clusters
@click.option(
    "--method", "--methods", "methods", multiple=True, metavar="A,B",
    help=f"The methods to run [{', '.join(DEFAULT_METHODS)}].",
)  # fmt: skip
@options.truth
@options.features
@options.output
@options.seed
@options.threads
@reads_tables
def compare(
    files: Sequence[str], reading: Reading, n_clusters: int | None,
    methods: Sequence[str], truth: str | None, features: str | None, output: str | None, seed: int,
    threads: int | None,
) -> None:  # fmt: skip
    """Run several methods on one ensemble, and write their scores as CSV.

    \b
    consensa compare runs.csv -k 3 --truth species --method ivc,mcla,hbgf
    """
    check_outputs([*files, features], (output, TABLES))
    table = read_table(files, replace(reading, also=[truth] if truth else []))
    truth = truth and table.key(truth)
    members = members_of(table, [key for key in table.columns if key != truth], reading)
    members.summarise()
    rows = compare_methods(
        members.ensemble,
        n_clusters,
        methods=",".join(methods).split(",") if methods else DEFAULT_METHODS,
        truth=None if truth is None else labels_of(table, truth, reading.missing),
        features=None if features is None else read_features(features, reading, members),
        random_state=seed,
        n_threads=threads,
    )
    write_rows(output, rows)
