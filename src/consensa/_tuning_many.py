"""Thresholds of the regime for very many clusters, each with its reason."""

# --- Majority linkage

# Two matrices of this many groups squared take 100 MB, and a tenth of a second.
EXACT_GROUPS = 2500
# A merge may fall this far short of the best, so that a round makes many. Under one vote of 20.
MERGE_SLACK = 0.04
# A group meets all others in a base cluster of at most so many: the work a label stays bounded.
WHOLE_LIST = 48
# In a larger one it meets this many. Those that recur in several are nearly always alike.
LIST_WINDOW = 6
# Rounds in which a group looks through such windows in vain before it is left as it is.
SEARCH_TRIES = 3
