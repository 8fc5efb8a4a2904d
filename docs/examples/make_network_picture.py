"""Draw docs/images/network.png. Run it from the project's root."""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection

import consensa as cs

K, SIZE = 18, 10
graph = nx.planted_partition_graph(K, SIZE, 0.75, 0.018, seed=1)
truth, edges = np.arange(K * SIZE) // SIZE, np.array(graph.edges)
ensemble = cs.make_ensemble(graph, "leiden", resolutions=[0.5, 0.7])


def circle(count: int) -> np.ndarray:
    angles = 2 * np.pi * np.arange(count) / count
    return np.c_[np.cos(angles), np.sin(angles)]


places = (circle(K)[:, None] + 0.11 * circle(SIZE)).reshape(-1, 2)
panels = {
    "One Leiden run": ensemble.member(0),
    "Consensus of the labels": cs.consensus(ensemble).labels,
    "Consensus with the graph": cs.consensus(ensemble, graph=graph).labels,
}
figure, axes = plt.subplots(1, 3, figsize=(10.5, 3.9), layout="constrained")
for ax, (title, labels) in zip(axes, panels.items(), strict=True):
    ax.add_collection(LineCollection(places[edges], colors="0.8", linewidths=0.4, zorder=0))
    ax.scatter(
        *places.T, c=plt.colormaps["tab20"](labels * 7 % 20), s=22, edgecolors="white", lw=0.4
    )
    score = cs.metrics.adjusted_rand_score(truth, labels)
    ax.set(title=f"{title}\n{labels.max() + 1} communities, ARI {score:.2f}", aspect="equal")
    ax.set_axis_off()
figure.savefig("docs/images/network.png", dpi=90, bbox_inches="tight")
