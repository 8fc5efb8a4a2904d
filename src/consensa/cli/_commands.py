"""The group of commands. Each reads tables, calls the library, and writes the result."""

import click

from .. import __version__
from .._threads import runtime_info
from ._combine import combine, predict
from ._score import compare, score
from ._select_k import select_k
from ._site import site

_VERSION = "consensa {} ({cpu_level}, {n_threads} threads)".format(__version__, **runtime_info())


@click.group(
    commands=[combine, predict, score, compare, select_k, site],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message=_VERSION)
def consensa() -> None:
    """Combine clusterings of the same samples into one, and score clusterings.

    A FILE has one row a sample and one column a clustering. It may be CSV or TSV (also gzipped),
    Parquet or a folder of it, .npy, or - for standard input.
    """
