"""The `consensa` command."""

import sys

from .._checks import require


def main() -> None:
    try:
        require("click", "cli")
        require("pyarrow", "cli")
    except ImportError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    from ._commands import consensa

    consensa(prog_name="consensa")
