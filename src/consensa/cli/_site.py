"""`site`: one site's attributes into a report."""

import click

from .._features.sites import site_report
from . import _options as options
from ._cells import features_of
from ._options import reads_tables, say
from ._reading import read_table
from ._table import Reading
from ._writing import check_outputs, destination


@click.command()
@click.argument("data")
@click.option("-k", "--n-clusters", type=click.IntRange(2), required=True, help="Clusters to find.")
@click.option("-o", "--output", metavar="REPORT", required=True, help="The report to write.")
@click.option("--standardize/--no-standardize", default=True, help="Scale attributes first [yes].")
@options.seed
@reads_tables
def site(
    data: str, reading: Reading, n_clusters: int, output: str, standardize: bool,
    seed: int,
) -> None:  # fmt: skip
    """Cluster one site's attributes, and write a report that holds none of them.

    \b
    consensa site clinic.csv -k 3 --id patient -o clinic.json
    consensa combine clinic.json lab.json -k 3
    """
    check_outputs([data], (output, (".json", ".gz")))
    table = read_table([data], reading)
    if table.ids is None:
        raise ValueError("Pass --id: reports are joined by id.")
    X = features_of(table)
    report = site_report(
        X, n_clusters, ids=table.ids.to_pylist(), standardize=standardize, random_state=seed
    )
    with destination(output) as file:
        file.write(report.to_bytes())
    say(f"Read {len(X):,} samples and {X.shape[1]} attributes.")
    say(f"Davies-Bouldin {report.davies_bouldin:.3f}; noise has {report.null_davies_bouldin:.3f}.")
