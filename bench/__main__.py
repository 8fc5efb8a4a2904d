"""Print the benchmark tables: `python -m bench [PART ...]`."""

import argparse
import os
from functools import partial

import consensa as cs

from . import (
    families,
    growth,
    guided,
    quality,
    results,
    scale,
    selection,
    speed,
    survey,
    threads,
    vertical,
)
from .cases import GROUPS

SECTIONS = {
    "speed": {name: partial(speed.report, name) for name in GROUPS} | {"results": results.report},
    "quality": {
        "families": families.report,
        "workloads": families.report_workloads,
        "pools": quality.report_pools,
        "unequal": quality.report_unequal,
        "checks": quality.report_checks,
        "medians": quality.report_medians,
        "confidence": results.report_confidence,
        "stability": results.report_stability,
    },
    "features": {
        "subtypes": selection.subtypes,
        "noise": selection.noise,
        "resolutions": selection.resolutions,
        "guided": guided.report,
        "guided-speed": guided.report_speed,
        "vertical": vertical.report,
    },
    "scale": {
        "memory": scale.report_memory,
        "growth": growth.report,
        "overheads": scale.report_overheads,
        "stored": scale.report_stored,
        "dask": scale.report_dask,
        "threads": threads.report,
        "score-threads": threads.report_scores,
    },
    "survey": {"survey": survey.report},
}
PARTS = {name: report for section in SECTIONS.values() for name, report in section.items()}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        epilog=" ".join(f"{name}: {', '.join(parts)}." for name, parts in SECTIONS.items()),
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="a part or a whole section; by default all"
    )
    parser.add_argument("--data", help="the folder of real data; by default $CONSENSA_DATA")
    arguments = parser.parse_args()
    names = [part for name in arguments.parts or SECTIONS for part in SECTIONS.get(name, [name])]
    if unknown := set(names) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    if arguments.data:
        os.environ["CONSENSA_DATA"] = arguments.data
    print(f"consensa {cs.__version__}: {cs.runtime_info()}")
    for name in names:
        PARTS[name]()
