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

# --- Votes

# Past this many clusters, a label's votes are looked up for the few that matter, and not all read.
LONG_VOTES = 64
# A linkage's label votes for the clusters that hold one in so many of its samples, so for few.
MINOR_SHARE = 32
# The default also joins groups that just miss a majority, as where half the members split a record
# off. On the records workload lower values change nothing more.
NEAR_MAJORITY = 0.4
# Measured on the records workload, with room to spare: codes, vocabulary, counts and votes.
BYTES_PER_LABEL = 64

# --- Starts

# From this many clusters of under so many distinct rows, linkage is the faster and better start.
MANY_CLUSTERS = 128
ROWS_PER_SMALL_CLUSTER = 8

# --- Matching

# Pairs of clusters: a dense assignment problem of this size takes 100 MB and under a second.
DENSE_HAMMING = 1 << 22
