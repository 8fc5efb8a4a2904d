"""Print the benchmark tables: `python -m bench [PART ...]`."""

import argparse
import os
from functools import partial

import consensa as cs

from . import quality, scale, speed, survey, threads, vertical
from .cases import GROUPS

PARTS = {name: partial(speed.report, name) for name in GROUPS} | {
    "quality": quality.report,
    "vertical": vertical.report,
    "scale": scale.report,
    "threads": threads.report,
    "survey": survey.report,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all"
    )
    parser.add_argument("--data", help="the folder of real data; by default $CONSENSA_DATA")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    if arguments.data:
        os.environ["CONSENSA_DATA"] = arguments.data
    print(f"consensa {cs.__version__}: {cs.runtime_info()}")
    for part in arguments.parts or PARTS:
        PARTS[part]()
