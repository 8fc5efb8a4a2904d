"""Write digits.csv: twenty k-means runs on scikit-learn's copy of the UCI handwritten digits.

The digits are by E. Alpaydin and C. Kaynak (1998), under CC BY 4.0.
"""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

import consensa as cs

labels = cs.make_ensemble(load_digits().data, n_clusters=range(10, 41), n_members=20).to_numpy()
header = ",".join(f"run{member + 1}" for member in range(labels.shape[1]))
np.savetxt(Path(__file__).with_name("digits.csv"), labels, "%d", ",", header=header, comments="")
