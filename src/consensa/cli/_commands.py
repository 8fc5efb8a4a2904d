"""The commands: each reads tables, calls the library, and writes the result."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np
import pyarrow as pa

from .. import __version__, metrics
from .._comparison import DEFAULT_METHODS
from .._comparison import compare as compare_methods
from .._data.ensemble import Ensemble
from .._features.sites import read_reports, site_report
from .._methods.dispatch import METHODS
from .._methods.site_weights import WEIGHTINGS, labelled_davies_bouldin, rows_for
from .._model.result import load
from .._scores.formulas import SCORES
from .._threads import runtime_info
from . import _options as options
from ._options import reads_tables, say
from ._tables import Choice, check_members, make_table, read_features, read_sheets, read_table
from ._text import TextOptions
from ._writing import check_outputs, destination, write_labels, write_scores

_files = click.argument("files", nargs=-1, required=True, metavar="FILE...")
_VERSION = "consensa {} ({cpu_level}, {n_threads} threads)".format(__version__, **runtime_info())


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message=_VERSION)
def consensa() -> None:
    """Combine clusterings of the same samples into one, and score clusterings.

    A FILE has one row a sample and one column a clustering. It may be CSV or TSV (also gzipped),
    Parquet or .npy, or - for standard input.
    """


def _mapped(files: Sequence[str], text: TextOptions, choice: Choice) -> Ensemble | None:
    """A lone .npy matrix is mapped, not read, so that it may be larger than memory."""
    if len(files) > 1 or not files[0].lower().endswith(".npy") or choice != Choice():
        return None
    try:
        array = np.load(files[0], mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise ValueError(f"{files[0]} is damaged, or is not a .npy file of labels.") from error
    if not isinstance(array, np.ndarray) or array.ndim != 2:
        return None
    return Ensemble(array, sample_axis=int(bool(text.members_in_rows)))


def _summarise(ensemble: Ensemble, notes: Sequence[str] = ()) -> None:
    say(f"Read {ensemble.n_samples:,} samples and {ensemble.n_members:,} members.")
    for note in notes:
        say(note)


def _report_unlabelled(labels: np.ndarray) -> None:
    if unlabelled := np.count_nonzero(labels < 0):
        say(f"{unlabelled:,} samples have no vote, and get the label -1.")


def _weights(context: click.Context, parameter: Any, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(weight) for weight in value.split(",")]
    except ValueError:
        raise click.BadParameter("give numbers with commas between.") from None


@consensa.command()
@_files
@options.n_clusters
@click.option(
    "--method", type=click.Choice(list(METHODS)), metavar="M",
    help=f"One of {', '.join(METHODS)} [auto; weighted_vote for site reports].",
)  # fmt: skip
@options.output
@click.option("--save-model", metavar="MODEL", help="Also write a model for `predict`.")
@click.option("--weights", callback=_weights, metavar="1,2", help="One weight a member.")
@click.option(
    "--weighting", type=click.Choice(WEIGHTINGS), default=WEIGHTINGS[0], help="Of site reports."
)
@options.seed
@options.threads
@options.raw_ids
@reads_tables
def combine(
    files: Sequence[str], text: TextOptions, choice: Choice, n_clusters: int | None,
    method: str | None, output: str | None, save_model: str | None, weights: Any, weighting: str,
    seed: int, threads: int | None, raw_ids: bool,
) -> None:  # fmt: skip
    """Combine clusterings, or site reports, into one.

    Writes CSV with the columns [id,]label,confidence, and a summary to standard error. An OUT that
    ends in .tsv, .gz, .parquet or .npy gets that format.

    \b
    consensa combine runs.csv -k 10 -o labels.csv
    consensa combine seurat.csv sc3.csv --id cell
    """
    check_outputs([output, save_model], files)
    ids, notes = None, []
    ensemble = _mapped(files, text, choice)
    sheets = read_sheets(files, text, choice) if ensemble is None else []
    reports = [sheet.report for sheet in sheets if sheet.report is not None]
    if ensemble is not None:
        names = [str(member + 1) for member in range(ensemble.n_members)]
        check_members(ensemble, names, set(), text.members_in_rows)
    elif len(reports) == len(sheets):
        ensemble = read_reports(reports, weighting=weighting)
        ids, method = pa.array(ensemble.index, pa.string()), method or "weighted_vote"
        notes = [f"{path}: weight {w:.3f}" for path, w in zip(files, ensemble.weights, strict=True)]
    else:
        table = make_table(sheets, text, choice)
        ensemble, ids, notes = table.ensemble(), table.ids, table.notes
    _summarise(ensemble, notes)
    result = METHODS[method or "auto"](
        ensemble, n_clusters, weights=weights, random_state=seed, n_threads=threads
    )
    distance = metrics.rand_distance(result, ensemble, weights=result.weights)
    with destination(output) as file:
        if save_model:
            result.save(save_model)
        write_labels(file, output, ids, result.labels, lambda: result.confidence, raw_ids)
    say(f"{result.method}: {result.n_clusters} clusters, mean Rand distance {distance:.4f}.")
    _report_unlabelled(result.labels)


@consensa.command()
@click.argument("model")
@_files
@options.output
@options.raw_ids
@reads_tables
def predict(
    model: str, files: Sequence[str], text: TextOptions, choice: Choice, output: str | None,
    raw_ids: bool,
) -> None:  # fmt: skip
    """Label new samples with a model from `combine --save-model`.

    The files hold the same members' labels for the new samples. The output is as for `combine`.
    """
    check_outputs([output], [model, *files])
    result, ids, notes = load(model), None, []
    if (ensemble := _mapped(files, text, choice)) is None:
        table = read_table(files, text, choice)
        ensemble, ids, notes = table.ensemble(check=False), table.ids, table.notes
    _summarise(ensemble, notes)
    labels = result.predict(ensemble)
    if labels.max() < 0:
        raise ValueError("None of these labels is known to the model.")
    with destination(output) as file:
        write_labels(
            file, output, ids, labels, lambda: result.predict_confidence(ensemble), raw_ids
        )
    _report_unlabelled(labels)


@consensa.command()
@_files
@options.truth
@click.option(
    "--metric", "names", multiple=True, type=click.Choice(list(SCORES)), metavar="NAME",
    help=f"Only this score, of {', '.join(SCORES)}. May be repeated.",
)  # fmt: skip
@options.features
@options.output
@reads_tables
def score(
    files: Sequence[str], text: TextOptions, choice: Choice, truth: str | None,
    names: Sequence[str], features: str | None, output: str | None,
) -> None:  # fmt: skip
    """Score each clustering against the true classes, by default the first column.

    Writes CSV, one row a clustering. Samples that lack either label are left out.

    \b
    consensa score runs.csv --truth species
    consensa score truth.csv labels.csv --id cell --metric adjusted_rand
    """
    check_outputs([output], [*files, features])
    table, given = read_table(files, text, choice, truth), truth
    if truth is None and len(table.columns) > 1:
        truth = next(iter(table.columns))
        table.notes.append(f"The truth is column {truth!r}; --truth names another.")
    if truth is None and features is None:
        raise ValueError("There is one column, and nothing to score it against: add a file.")
    classes = None if truth is None else table.labels(truth)
    rows: list[dict[str, Any]] = [{"clustering": name} for name in table.columns if name != truth]
    table.members_in_rows = bool(table.members_in_rows)
    # An id column must not pass for the truth either.
    table.ensemble(without=given)
    ensemble = table.ensemble(without=truth, check=False)
    _summarise(ensemble, table.notes)
    X = None if features is None else read_features(features, text, table)
    for member, row in enumerate(rows):
        labels = ensemble.member(member)
        if classes is not None:
            row |= metrics.external_scores(classes, labels, names=names or None)
        if X is not None:
            row["davies_bouldin"] = labelled_davies_bouldin(
                rows_for(X, ensemble, "--features"), labels
            )
    write_scores(output, rows)


@consensa.command()
@_files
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
    files: Sequence[str], text: TextOptions, choice: Choice, n_clusters: int | None,
    methods: Sequence[str], truth: str | None, features: str | None, output: str | None, seed: int,
    threads: int | None,
) -> None:  # fmt: skip
    """Run several methods on one ensemble, and write their scores as CSV.

    \b
    consensa compare runs.csv -k 3 --truth species --method ivc,mcla,hbgf
    """
    check_outputs([output], [*files, features])
    table = read_table(files, text, choice, truth)
    classes = None if truth is None else table.labels(truth)
    ensemble = table.ensemble(without=truth)
    _summarise(ensemble, table.notes)
    rows = compare_methods(
        ensemble,
        n_clusters,
        methods=",".join(methods).split(",") if methods else DEFAULT_METHODS,
        truth=classes,
        features=None if features is None else read_features(features, text, table),
        random_state=seed,
        n_threads=threads,
    )
    write_scores(output, rows)


@consensa.command()
@click.argument("data")
@click.option("-k", "--n-clusters", type=click.IntRange(2), required=True, help="Clusters to find.")
@click.option("-o", "--output", metavar="REPORT", required=True, help="The report to write.")
@click.option("--standardize/--no-standardize", default=True, help="Scale attributes first [yes].")
@options.seed
@reads_tables
def site(
    data: str, text: TextOptions, choice: Choice, n_clusters: int, output: str, standardize: bool,
    seed: int,
) -> None:  # fmt: skip
    """Cluster one site's attributes, and write a report that holds none of them.

    \b
    consensa site clinic.csv -k 3 --id patient -o clinic.json
    consensa combine clinic.json lab.json -k 3
    """
    check_outputs([output], [data])
    table = read_table([data], text, choice)
    if table.ids is None:
        raise ValueError("Pass --id: reports are joined by id.")
    X = table.features()
    report = site_report(
        X, n_clusters, ids=table.ids.to_pylist(), standardize=standardize, random_state=seed
    )
    report.save(output)
    say(f"Read {len(X):,} samples and {X.shape[1]} attributes.")
    say(f"Davies-Bouldin {report.davies_bouldin:.3f}; noise has {report.null_davies_bouldin:.3f}.")
