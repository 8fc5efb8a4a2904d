"""How time and memory grow with ten times the samples, members or clusters."""

from functools import partial

from .cases import EVERY_METHOD, ensemble
from .timing import peak_bytes, print_table, seconds

PAIRS = {
    "n = 1e5 to 1e6": [ensemble(n, 8, m=12) for n in (1e5, 1e6)],
    "m = 300 to 3,000": [ensemble(5000, 8, m=m) for m in (300, 3000)],
    "k = 30 to 300": [ensemble(2.4e5, k, m=12) for k in (30, 300)],
    "k = 800 to 8,000": [ensemble(2.4e5, k, m=12) for k in (800, 8000)],
}


def report() -> None:
    rows = {name: [name] for name in EVERY_METHOD}
    for pair in PAIRS.values():
        inputs = [make() for make in pair]
        for name, method in EVERY_METHOD.items():
            calls = [partial(method, *arguments, sample_axis=0) for arguments in inputs]
            times, peaks = [seconds(call, 0.1, 0) for call in calls], list(map(peak_bytes, calls))
            rows[name].append(f"{times[1] / times[0]:.1f}; {peaks[1] / peaks[0]:.1f}")
    print_table("Growth of time; of peak memory", ["Method", *PAIRS], rows.values())
