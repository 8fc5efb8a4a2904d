"""Thresholds of the cuts, the linkages, the starts and the mixture."""

# --- Specks and rare clusters

# A cluster under this share of the mean one must earn its place against the large ones.
SPECK_SHARE = 0.1
# A tree gives a speck up only for a part this many times the largest speck, not for another scrap.
LARGE_IN_SPECKS = 3
# Large clusters whose labels have a higher cosine are one to the members: even one outlier has a
# better claim to a cluster. For a speck the bar falls as the root of its size.
ALIKE = 0.6
# If even the least alike are more so, they may all be parts of one cluster.
MOST_NOISE_LIKENESS = 0.5
# Rows that share this much of their labels are one speck, though fine members slice it.
SPECK_LINKAGE = 0.1
# A row belongs to a rare cluster only if it has this share of the votes that the best row has.
CLAIMED = 0.25
# Rows that noise has heaped together agree far less than those of a real cluster do.
LOOSE = 0.8
# Fewer samples cannot show that they belong together by more than chance.
LEAST_RARE_CLUSTER = 7

# --- Cuts and linkage

# With many members a row is placed surely, so a cut needs fewer rows: 20,000 up to 200 members.
CUT_LABELS = 4_000_000
# Leaves of a tree over groups of rows; three times as many gain nothing on the public pools.
LINKAGE_LEAF_GROUPS = 1000
# A group of fewer rows saves too little work.
ROWS_PER_LEAF = 5
# So many members tell a row's nearest seed about as well as all do.
GROUPING_MEMBERS = 64
# A cut that keeps less of its start's agreement with the members has followed the noise.
LEAST_AGREEMENT = 0.99
# A vertex moves only where its links are this dense, beside its densest. Or else the normalised cut
# falls by heaping the noisiest vertices of all clusters in one.
LEAST_LINKS = 0.5
