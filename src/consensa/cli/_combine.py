"""`combine`, and `predict` with its model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import click
import numpy as np

from .. import metrics
from .._files import together
from .._methods.dispatch import METHODS, consensus
from .._methods.site_weights import WEIGHTINGS
from .._model.prototypes import FeatureModel
from .._model.result import load
from . import _options as options
from ._extras import named_features, read_features, read_graph, read_previous
from ._members import read_members
from ._options import reads_tables, say
from ._pictures import PICTURES, check_plot, write_picture
from ._reading import read_table
from ._table import Reading
from ._writing import LABELS, check_label_format, check_outputs, write_labels

_METHOD_OF = {
    "features": "auto",
    "graph": "auto",
    "loss": "median_partition",
    "threshold": "majority_linkage",
}


def _weights(context: click.Context, parameter: Any, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(weight) for weight in value.split(",")]
    except ValueError:
        raise click.BadParameter("give numbers with commas between.") from None


def _method_for(method: str | None, **given: Any) -> str | None:
    """An option that only one method takes asks for that method."""
    for name, value in given.items():
        if value is not None and method not in (None, _METHOD_OF[name]):
            raise ValueError(f"--{name} goes with the method {_METHOD_OF[name]}, not {method}.")
        method = method if value is None else _METHOD_OF[name]
    return method


def _unlabelled(labels: np.ndarray) -> int:
    if labels.dtype == object:
        return sum(name is None for name in labels)
    return int(np.count_nonzero(labels == -1))


def _report_unlabelled(labels: np.ndarray) -> None:
    if count := _unlabelled(labels):
        mark = "no label" if labels.dtype == object else "the label -1"
        say(f"{count:,} samples have no vote, or too few, and get {mark}.")


@click.command()
@options.files
@options.n_clusters
@click.option(
    "--method", type=click.Choice(list(METHODS)), metavar="M",
    help=f"One of {', '.join(METHODS)} [auto; weighted_vote for site reports].",
)  # fmt: skip
@options.output
@click.option("--save-model", metavar="MODEL", help="Also write a model for `predict`.")
@options.plot
@options.features
@click.option("--graph", metavar="EDGES", help="A table of two ids and perhaps a weight a row.")
@click.option(
    "--previous", metavar="FILE", help="A model or labels, whose cluster names carry over."
)
@click.option(
    "--min-support", type=click.FloatRange(0, 1), default=0.0, metavar="SHARE",
    help="Give -1 to a sample that a smaller share of the members labels.",
)  # fmt: skip
@click.option(
    "--loss", type=click.Choice(["rand", "vi"]), help="Find the median partition under this loss."
)
@click.option(
    "--threshold", type=click.FloatRange(0, 1), metavar="SHARE", help="Of majority_linkage [0.5]."
)
@click.option("--weights", callback=_weights, metavar="1,2", help="One weight a member.")
@click.option(
    "--weighting", type=click.Choice(WEIGHTINGS), default=WEIGHTINGS[0], help="Of site reports."
)
@options.seed
@options.threads
@options.raw_ids
@options.long
@reads_tables
def combine(
    files: Sequence[str], reading: Reading, n_clusters: int | None,
    method: str | None, output: str | None, save_model: str | None, plot: str | None,
    features: str | None, graph: str | None, previous: str | None, min_support: float,
    loss: str | None, threshold: float | None, weights: Any, weighting: str, seed: int,
    threads: int | None, raw_ids: bool, long: str | None,
) -> None:  # fmt: skip
    """Combine clusterings, or site reports, into one.

    Writes CSV with the columns [id,]label,confidence, and a summary to standard error. An OUT that
    ends in .tsv, .gz, .parquet or .npy gets that format.

    \b
    consensa combine runs.csv -k 10 -o labels.csv
    consensa combine seurat.csv sc3.csv --id cell
    consensa combine cells.tsv --id cell --columns 'leiden_*' --graph neighbours.tsv
    """
    check_outputs(
        [*files, features, graph, previous],
        (output, LABELS),
        (save_model, [".npz"]),
        (plot, PICTURES),
    )
    check_plot(plot)
    if features and graph:
        raise ValueError("Pass --features or --graph, not both.")
    method = _method_for(method, features=features, graph=graph, loss=loss, threshold=threshold)
    members = read_members(files, reading, long, weighting)
    check_label_format(output, members.ids)
    members.summarise()
    given: dict[str, Any] = {
        "features": features and read_features(features, reading, members),
        "graph": graph and read_graph(graph, reading, members),
        "previous": previous and read_previous(previous, reading, members),
        "loss": loss,
        "threshold": threshold,
    }
    ensemble = members.ensemble
    result = consensus(
        ensemble, n_clusters, method=method or ("weighted_vote" if members.are_sites else "auto"),
        weights=weights, min_support=min_support, random_state=seed, n_threads=threads,
        **{name: value for name, value in given.items() if value is not None},
    )  # fmt: skip
    distance = metrics.rand_distance(result, ensemble, weights=result.weights)
    with together():
        if save_model:
            result.save(save_model)
        if plot:
            from ..plot import heatmap
            from ..plot import members as agreement

            write_picture(plot, *(partial(draw, ensemble, result) for draw in (heatmap, agreement)))
        write_labels(
            output, members.ids, result.labels, lambda: {"confidence": result.confidence}, raw_ids
        )
    say(f"{result.method}: {result.n_clusters} clusters, mean Rand distance {distance:.4f}.")
    _report_unlabelled(result.labels)


@click.command()
@click.argument("model")
@options.files
@options.output
@options.raw_ids
@options.long
@reads_tables
def predict(
    model: str, files: Sequence[str], reading: Reading, output: str | None,
    raw_ids: bool, long: str | None,
) -> None:  # fmt: skip
    """Label new samples with a model from --save-model.

    For a model of `combine`, the files hold the same members' labels for the new samples; for one
    of `select-k`, their features. The output is as for that command.
    """
    check_outputs([model, *files], (output, LABELS))
    if isinstance(result := load(model), FeatureModel):
        table = read_table(files, reading)
        check_label_format(output, table.ids)
        write_labels(output, table.ids, result.predict(named_features(table)), dict, raw_ids)
        return
    members = read_members(files, reading, long, model=result)
    check_label_format(output, members.ids)
    members.summarise()
    labels = result.predict(members.ensemble)
    if _unlabelled(labels) == len(labels):
        raise ValueError("None of these labels is known to the model.")
    confidence = partial(result.predict_confidence, members.ensemble)
    write_labels(output, members.ids, labels, lambda: {"confidence": confidence()}, raw_ids)
    _report_unlabelled(labels)
