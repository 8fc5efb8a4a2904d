"""Check an installation without extras on the example ensemble, whose path is the argument."""

import sys

import numpy as np

import consensa as cs

labels = np.loadtxt(sys.argv[1], int, delimiter=",", skiprows=1)
for method in ("auto", "ipvc", "majority_vote", "hbgf", "lwea"):
    result = cs.consensus(labels, 10, method=method)
    assert result.n_clusters == 10
    assert cs.metrics.rand_distance(result, labels) < 0.1
    assert np.array_equal(result.predict(labels), result.labels)
print(f"Python {sys.version.split()[0]}, NumPy {np.__version__}, {cs.runtime_info()}")
