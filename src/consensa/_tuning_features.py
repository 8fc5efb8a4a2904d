"""Thresholds for features and graphs."""

# In more dimensions, a k-d tree visits most points, and inner products are faster.
TREE_DIMENSIONS = 7
# The neighbour graph is of a sample of this many; in many dimensions its cost is quadratic.
GRAPH_ROWS = 10_000
# With fewer sampled rows a cluster, a neighbourhood is larger than the cluster.
GRAPH_ROWS_PER_CLUSTER = 20
# Fewer tear thin shapes at chance gaps; more bridge the gaps between them.
N_NEIGHBOURS = 15
# The nearest few give a point's own scale, and seldom reach into the next shape.
NEAREST_FOR_SCALE = 5
# Up to here, a search of all points costs little more than one through anchors.
POINTS_PER_SEARCH = 2000
# Weight added to each cut, in edges, so that cutting off a speck is not free.
CUT_PRIOR = 0.1
# Few nodes still move after that many.
LOUVAIN_SWEEPS = 10
# The least resolution of a tree's leaves, so that none spans two clusters.
TREE_RESOLUTION = 20
# A member's weight is its ratio of cuts to this power. Higher ones trust one member too much.
QUALITY_POWER = 2
# A member that labels only the cores of clusters can cut far less than any whole partition.
MOST_QUALITY = 2.0
# The weight of each of the graph's own cuts, as a share of all members'. They were made to cut
# little, so they should decide only where they cut several times less.
OWN_CUT_WEIGHT = 0.02
# An edge that no member keeps still weighs this much in the graph's own cuts.
EDGE_FLOOR = 0.01
# If no member keeps this share of the edges that chance would cut, the graph is about other things.
LEAST_KEPT_EDGES = 0.1
# For communities, an edge weighs this plus its co-association: the graph itself has most say.
COMMUNITY_EDGE_FLOOR = 0.5
# The ratio of one resolution to the next.
RESOLUTION_STEP = 1.6
# Communities must cut edges that the members cut, and keep those that they keep, at these rates.
MOST_CUT_AGREEMENT = 0.5
LEAST_KEPT_AGREEMENT = 0.7
# Nats a node. Communities that explain the members so well leave their own consensus no chance.
LITTLE_UNEXPLAINED = 0.05
# Independent members count as so many observations, against the graph's one.
INDEPENDENT_WITNESSES = 5
# From merging the communities of a small network to parting those of a large one.
LEIDEN_RESOLUTIONS = (0.5, 1.0, 1.5, 2.5, 4.0)
# The mix's compact members work on so many principal components.
MIX_DIMENSIONS = 30
# The slow members of the mix are fitted to so many rows.
MIXTURE_ROWS = 1000
# Enough to follow a curve, and too few to reach the next turn of a spiral.
FEW_NEIGHBOURS = 4
# More dimensions hold many small cuts that part no classes, so the mix trusts its graph less there.
FEW_DIMENSIONS = 3
# There, a cut must be so many times smaller to decide: rings reach 50 and more, tables seldom 20.
CLEAR_CUT_RATIO = 30
# Without k, chance gaps must not pass for borders, so some graphs have this many neighbours.
MOST_NEIGHBOURS = 30
# For the clusters that stand out in a graph: (least conductance that counts, power of the volume).
DISTINCT_SETTINGS = ((0.001, 1.15), (0.0, 1.3), (0.003, 1.15))
# With k and without it. More add time, and no accuracy.
MIX_MEMBERS = (24, 12)
# Without k, members that cut under twice as much as the best weigh the same.
GOOD_QUALITY = 0.25
# Ratios of cuts nearer to 1 than this come by chance.
CLEARLY_LESS_CUT = 0.85
# The log contrast that isolation alone can give a cluster: less than that of two touching blobs.
MOST_APART = 1.5
# A row that was not drawn follows most of so many drawn ones, as one alone is noisy.
VOTING_NEIGHBOURS = 7
