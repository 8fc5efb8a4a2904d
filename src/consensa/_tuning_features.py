"""Thresholds for features and graphs."""

# In more dimensions, a k-d tree visits most points, and inner products are faster.
TREE_DIMENSIONS = 7
