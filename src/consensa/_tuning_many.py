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
# The records workload peaks at 43: codes, vocabulary, counts and votes.
BYTES_PER_LABEL = 64

# --- Starts

# From this many clusters of under so many distinct rows, linkage is the faster and better start.
MANY_CLUSTERS = 128
ROWS_PER_SMALL_CLUSTER = 8

# --- Matching

# Pairs of clusters: a dense assignment problem of this size takes 100 MB and under a second.
DENSE_HAMMING = 1 << 22

# --- The median partition

# Rows move one at a time, which is ten times slower than a sweep.
MEDIAN_ROWS = 8192
# The median of few-cluster members may still set many samples apart.
MEDIAN_LEAST_BOUND = 64
# The starts are of four kinds, so the best must be reached four times.
MEDIAN_RECURRENCES = 4
# Between full sweeps only one row in so many is moved again.
MEDIAN_ONE_UNSURE_IN = 8
# Each costs seven moves a row of its cluster; later ones seldom gain.
MEDIAN_REBUILDS = 10
# In labels times clusters. Small inputs have ties and many optima, and get more starts for little.
MEDIAN_WORK_FOR_STARTS = 8_000_000
# Past this a start takes a second, and that from the linkage is as good as any.
MEDIAN_WORK_FOR_ONE_START = 40_000_000
# Cells read in one sweep: some ten seconds. Only a coarse member among very fine ones gets here.
MEDIAN_MOST_WORK = 10_000_000_000
