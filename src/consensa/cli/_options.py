"""The options that the commands share, and how their errors reach the user."""

import codecs
import functools
import warnings
from collections.abc import Callable
from typing import Any

import click
import pyarrow as pa

from ._table import Reading

Command = Callable[..., None]


class BadInput(click.ClickException):
    exit_code = 2


def _separator(context: click.Context, parameter: Any, value: str | None) -> str | None:
    value = "\t" if value in ("\\t", "tab") else value
    if value is not None and (len(value.encode()) != 1 or value in '"\r\n'):
        raise click.BadParameter("give one character, or 'tab'.")
    return value


def _encoding(context: click.Context, parameter: Any, value: str) -> str:
    try:
        "".encode(value)
        return codecs.lookup(value).name
    except LookupError:
        raise click.BadParameter(f"{value!r} is no known text encoding.") from None


_TABLE_OPTIONS = (
    click.option(
        "--id", "ids", multiple=True, metavar="COLUMN",
        help="The column of ids; files join by it. Repeat it where its name differs.",
    ),
    click.option("--columns", multiple=True, metavar="A,B*", help="Use only these columns."),
    click.option("--drop", multiple=True, metavar="A,B*", help="Leave these columns out."),
    click.option("--missing", multiple=True, metavar="TEXT", help="One more mark for no label."),
    click.option("--header/--no-header", default=None, help="Whether the first row has names."),
    click.option(
        "--members-in-rows/--samples-in-rows", "--samples-in-columns", "members_in_rows",
        default=None, help="Whether a sample is a column or a row [a row].",
    ),
    click.option(
        "--name-columns", type=click.IntRange(0), metavar="N",
        help="Where samples are columns, how many columns of names come first.",
    ),
    click.option("--separator", callback=_separator, metavar="C", help="By default it is found."),
    click.option("--encoding", default="utf-8", callback=_encoding, help="Of text files [utf-8]."),
    click.option(
        "--blank-rows", type=click.Choice(["drop", "keep"]), help="What to do with empty rows."
    ),
)  # fmt: skip

files = click.argument("files", nargs=-1, required=True, metavar="FILE...")
n_clusters = click.option(
    "-k", "--n-clusters", type=click.IntRange(1), help="Clusters to find; by default chosen."
)
output = click.option("-o", "--output", metavar="OUT", help="Write here, not to standard output.")
seed = click.option("--seed", type=click.IntRange(0), default=0, help="The random seed [0].")
threads = click.option("--threads", type=click.IntRange(1), help="By default all cores.")
raw_ids = click.option(
    "--raw-ids", is_flag=True, help="Do not guard ids that a spreadsheet would run as formulas."
)
truth = click.option("--truth", metavar="COLUMN", help="The column of true classes.")
features = click.option("--features", metavar="FILE", help="The samples' features, joined by id.")
long = click.option(
    "--long", metavar="SAMPLE,MEMBER,LABEL", help="The columns of a table with one label a row."
)
plot = click.option("--plot", metavar="OUT.png", help="Also draw the result (or .svg, .pdf).")


def say(message: Any, *_: Any) -> None:
    click.echo(str(message), err=True)


def reads_tables(command: Command) -> Command:
    """Add the table options, passed as one `reading`, and report errors in one line."""

    @functools.wraps(command)
    def run(**others: Any) -> None:
        given = {name: others.pop(name) for name in Reading.__annotations__ if name in others}
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
                command(reading=Reading(**given), **others)
        except OSError as error:
            raise BadInput(f"{error.filename or 'output'}: {error.strerror or error}.") from error
        except (ValueError, TypeError, ImportError, MemoryError, pa.ArrowException) as error:
            raise BadInput(str(error).removeprefix("data: ") or "Out of memory.") from error

    for option in reversed(_TABLE_OPTIONS):
        run = option(run)
    return run
