"""`select-k`: the number of clusters in a table of features."""

import re
from functools import partial
from typing import Any

import click

from .._comparison import Comparison
from .._data.distances import NAMES
from .._features import selection
from .._features.resampling import CLUSTERERS
from .._files import together
from .._threads import thread_limit
from . import _options as options
from ._extras import named_features
from ._options import reads_tables, say
from ._pictures import PICTURES, check_plot, write_picture
from ._reading import read_table
from ._table import Reading
from ._writing import LABELS, TABLES, check_label_format, check_outputs, write_labels, write_rows


def _ks(context: click.Context, parameter: Any, value: str | None) -> list[int] | None:
    if value is None:
        return None
    if not re.fullmatch(r"(\d{1,4}(-\d{1,4})?,)+", value + ","):
        raise click.BadParameter("give a range such as 2-10, or numbers with commas between.")
    ranges = [part.split("-") for part in value.split(",")]
    return [k for ends in ranges for k in range(int(ends[0]), int(ends[-1]) + 1)]


@click.command("select-k")
@click.argument("data")
@click.option("-k", "--ks", callback=_ks, metavar="2-8", help="The numbers to try [2-8].")
@click.option(
    "-o", "--output", metavar="OUT", help="Write the labels here, not to standard output."
)
@click.option("--labels-by-k", is_flag=True, help="Add a column of labels for each k tried.")
@click.option("--table", "table_path", metavar="OUT", help="Also write the table of k here.")
@click.option("--save-model", metavar="MODEL", help="Also write a model for `predict`.")
@options.plot
@click.option(
    "--clusterer", type=click.Choice(list(CLUSTERERS)), help="What is run on each resample."
)
@click.option(
    "--distance", type=click.Choice(list(NAMES)), metavar="NAME",
    help="pearson, spearman, or one of SciPy's [euclidean].",
)  # fmt: skip
@click.option("--resamples", "n_resamples", type=click.IntRange(1), help="For each k.")
@click.option("--references", "n_references", type=click.IntRange(0), help="Sets without clusters.")
@click.option("--progress/--no-progress", default=None, help="Show a bar [on a terminal].")
@options.seed
@options.threads
@options.raw_ids
@reads_tables
def select_k(
    data: str, reading: Reading, output: str | None, table_path: str | None,
    save_model: str | None, plot: str | None, seed: int, threads: int | None, raw_ids: bool,
    labels_by_k: bool, **settings: Any,
) -> None:  # fmt: skip
    """Choose the number of clusters in a table of features, by resampling.

    Writes CSV with the columns [id,]label for the best k, and the table of k to standard error.

    \b
    consensa select-k expression.tsv --samples-in-columns -k 2-10 -o subtypes.csv --plot k.png
    """
    check_outputs(
        [data], (output, LABELS), (table_path, TABLES), (save_model, [".npz"]), (plot, PICTURES)
    )
    check_plot(plot)
    table = read_table([data], reading)
    check_label_format(output, table.ids)
    X = named_features(table)
    say("Read {:,} samples and {:,} features.".format(*X.shape))
    for note in table.notes:
        say(note)
    given = {name: value for name, value in settings.items() if value is not None}
    with thread_limit(threads):
        found = selection.select_k(X, random_state=seed, **given)
    with together():
        if save_model:
            found.save(save_model)
        if plot:
            from ..plot import k_curves, splits

            write_picture(plot, partial(k_curves, found), partial(splits, found))
        if table_path:
            write_rows(table_path, found.table)
        others = {f"k{k}": x for k, x in found.labels_by_k.items()} if labels_by_k else {}
        write_labels(output, table.ids, found.labels, others.copy, raw_ids)
    say(Comparison(found.table))
    say(f"The best k is {found.best_k}.")
