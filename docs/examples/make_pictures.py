"""Draw the manual's pictures."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.datasets import make_blobs

import consensa as cs

HERE = Path(__file__).parent


def save(name: str) -> None:
    plt.savefig(HERE.parent / "images" / name, dpi=80)


runs = pd.read_csv(HERE / "digits.csv")
result = cs.consensus(runs, 10)
notes = {"first run": runs.iloc[:, 0], "confidence": result.confidence}
cs.plot.heatmap(runs, result, annotations=notes, tree=True, size=400)
save("heatmap.png")

_, (left, right) = plt.subplots(1, 2, figsize=(11, 4.2), layout="constrained")
cs.plot.members(runs, cs.consensus(runs, 10, weights=40 - runs.nunique() * 0.5), ax=left)
cs.plot.confidence(result, ax=right)
save("members.png")

cs.plot.transitions(result, cs.consensus(runs.iloc[300:], 12, previous=result))
save("transitions.png")

selection = cs.select_k(
    make_blobs(400, 5, centers=4, cluster_std=2, random_state=3)[0], range(2, 8)
)
_, axes = plt.subplots(1, 3, figsize=(13, 4), width_ratios=(4, 3, 6), layout="constrained")
cs.plot.k_curves(selection, ax=axes[0])
cs.plot.k_curves(selection, "cdf", ax=axes[1])
cs.plot.splits(selection, ax=axes[2])
save("choose_k.png")
