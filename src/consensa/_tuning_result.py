"""Thresholds, with their reasons."""

# --- Confidence, stability and lasting names

# Noise alone keeps a member from a quarter of a cluster; on the public pools, a sample that one
# member joins with the rest is no likelier to move for it.
FULL_REACH = 0.75
# Stability then has a standard error of under 0.1; more hardly foretell moves better.
STABILITY_REFITS = 30
# A draw of half as many members differs from the ensemble as much as a second ensemble would.
STABILITY_DRAWN = 0.5
# The weight of a member that a refit did not draw: no say beside a drawn one, but a reference
# member and the samples that only it labels stay.
UNDRAWN_WEIGHT = 1e-6
# A cluster that has under this part of the usual share of samples in both clusterings is there
# only by strays, which do not tell where it went.
LEAST_SHARED = 0.25
# Drift costs a saved model a few percent of its agreement with the members; one renumbered member
# in five costs it a fifth.
SAME_MEMBERS_AGREEMENT = 0.8
# A model that can label fewer of the new rows than this was fitted to other members.
SAME_MEMBERS_KNOWN = 0.1
# Sets the scale: on the public pools, half of the samples that stay put are then above 0.9.
RIVAL_WEIGHT = 0.75
