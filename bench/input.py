"""Reading input, beside what pandas or NumPy take for the same step: python -m bench.input."""

import numpy as np
import pandas as pd

import consensa as cs

from .timing import milliseconds, print_table, seconds, times_faster


def report(n: int = 200_000) -> None:
    rng = np.random.default_rng(0)
    labels, ids = rng.integers(10, size=(n, 10)), pd.Index([f"s{i}" for i in range(n)])
    frame = pd.DataFrame(labels, ids).add_prefix("m")
    series = [frame[name].sample(frac=0.9, random_state=rng) for name in frame]
    long = frame.rename_axis("id").reset_index().melt("id", var_name="run")
    shares, small = list(rng.dirichlet(np.ones(10), (5, n))), labels[:100].copy()
    cases = {
        "100 rows": (lambda: cs.Ensemble(small), lambda: [pd.factorize(x) for x in small.T]),
        "a frame": (lambda: cs.Ensemble(frame), lambda: [frame[x].factorize() for x in frame]),
        "Series by name": (lambda: cs.Ensemble(series), lambda: pd.concat(series, axis=1)),
        "a long table": (
            lambda: cs.Ensemble.from_long(long, sample="id", member="run", label="value"),
            lambda: long.pivot(index="id", columns="run", values="value"),
        ),
        "soft members": (lambda: cs.Ensemble(shares), lambda: [x.argsort() for x in shares]),
    }
    times = {name: [seconds(call) for call in calls] for name, calls in cases.items()}
    rows = [(x, milliseconds(own), times_faster(peer / own)) for x, (own, peer) in times.items()]
    print_table(f"Reading {n:,} samples", ["input", "ms", "against the peer"], rows)


if __name__ == "__main__":
    report()
