"""Thresholds of the scores that change a result or a route, each with its reason."""

# Sparse features are made dense if that holds at most this many values for each stored one: the
# dense kernels are over ten times faster a value, and memory stays linear in the input.
DENSE_ENOUGH = 8
# A silhouette tile of this many float64 values is 256 kB, and stays in the second-level cache.
TILE_VALUES = 1 << 15
# A squared distance below this share of the squared norms has lost 6 of its 16 digits.
NEAR_PAIR = 1e-6
