"""Each threshold that changes a result or a route, with its reason."""

# --- Limits

# Trees hold a matrix of clusters by clusters: about 1 GB at this many.
MOST_CLUSTERS = 8192
# The dense table H'H of this many base clusters takes 72 MB.
MOST_DENSE_OVERLAPS = 3000
# About ten seconds of comparing labels; past that the CDF samples pairs.
MOST_EXACT_COMPARISONS = 2.5e11
# A million pairs of 20 members, for a standard error of 0.0005.
CDF_SAMPLED_LABELS = 40_000_000

# --- Threads and blocks: they change no result

# In labels touched, each a third of a nanosecond: less would not repay waking a thread.
WORK_PER_THREAD = 400_000
# A kernel returns to Python every 30 ms or so, so that Ctrl-C is answered.
WORK_PER_CHUNK = 100_000_000
# Below the first BLAS uses one thread anyway; above the second its threads repay the wait.
MODEST_BLAS_WORK = range(1 << 18, 1 << 31)
# Smaller k-means fits spend their time under the interpreter's lock.
KMEANS_WORK_FOR_THREADS = 500_000
# Hashing fewer samples takes less time than starting a pool of threads.
HASHED_IN_THREADS = 20_000
# 32 MB of int64: enough to hide a block's overhead, and little beside any memory.
LABELS_PER_BLOCK = 1 << 22
# A dense table of counts this small is cheaper to clear than the rows are to sort.
SMALL_TABLE = 1 << 13
# In rows of 64 bytes: a dense vote table stays under 270 MB.
MOST_DENSE_VOTES = 1 << 22
# Below this work, keeping margins costs more than the rows that they skip.
SWEEP_WITHOUT_MARGINS = 400_000
# One stored row in so many stays in memory between passes: enough for the late, small changes.
ONE_KEPT_IN = 200

# --- Coresets

# A start on this many rows takes about a millisecond, and sees clusters of a few percent.
START_ROWS = 2048
# A cut is not refined on all rows, so it gets more; this holds each public pool whole.
CUT_ROWS = 20_000
# Fewer leave a cluster's shares too noisy to place other rows by.
ROWS_PER_CLUSTER = 30

# --- Starts

# Objectives closer than this are tied, so that rounding does not choose between runs.
TIE = 1e-12
# Runs whose objectives differ by this share have found the same optimum.
RECURS = 1e-4
# As is usual for k-means; the best has nearly always recurred by then.
MOST_STARTS = 10
# In likeness, between the seeds' last merge and the next. On the families, the pools and planted
# ensembles a second start gains nothing past 0.3, and much at 0.2.
PLAIN_GAP = 0.35
# All starts together get a fraction of a second.
WORK_FOR_STARTS = 200_000_000
# Seeds times labels. From about two milliseconds on, threads share the rows, so many seeds at once.
WORK_FOR_SEED_BATCHES, SEED_BATCH = 50_000_000, 24
# To reach a row through an index takes as long as to compare so many labels in vectors; the
# second where labels are missing, and each row reached must be compared in full.
COSTS_OF_A_SHARER = 300, 1500
# Among the seeds for more clusters, a noisy row's nearest is often a wrong one.
SETTLE_SEEDS_ABOVE = 32
# Their matrix takes 270 MB. To link only the groups that meet is then faster, and nearly as good.
MOST_SEEDS_IN_MATRIX = 8200
# A row is held in place if the agreement is under so many times its own part in the shares.
OWN_VOTES = 6
# As START_ROWS, for k-means.
KMEANS_START_POINTS = 2000
# In multiplications: a fraction of a second.
KMEANS_WORK_FOR_STARTS = 2_000_000_000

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

# Up to this size LAPACK is as fast as iterating.
DENSE_EIGENPROBLEM = 500
# Products between two orthogonalisations; more would cost the smaller vectors their digits.
EIGEN_FILTER_DEGREE = 6
# A residual this small moves no point across a boundary of k-means.
EIGEN_ERROR = 1e-3
# Rounds after which the exact, dense solver takes over.
EIGEN_ROUNDS = 60
# Points times k squared: past this, k-means on the eigenvectors takes seconds.
WORK_FOR_EIGENVECTORS = 50_000_000
# A bound for safety: from a seeded start the descent ends long before.
DESCENT_STEPS = 50
# A step that gains less moves only tied vertices.
DESCENT_TOLERANCE = 1e-4
# A partitioner's time grows with its vertices; this many take milliseconds.
PARTITIONER_VERTICES = 300
# Enough that a member's noise does not decide a group's majority.
ROWS_PER_GROUP = 20
# Parts are equal to within one piece, a thousandth of the samples.
PIECES = 1000
# METIS takes about a second for these; the lightest beyond hardly move a cut.
METIS_EDGES = 1_000_000
# Several tries, while each takes milliseconds.
METIS_WORK_FOR_TRIES = 5_000_000
# Room to move groups between parts, but not to empty one into another.
HGPA_SIZE_SLACK = 1.1
# Further hyperedges repeat these, and only add time.
HGPA_HYPEREDGES = 1000
# The Jaccard graph grows as the square of the members.
MCLA_MEMBERS = 300
# Rows times members squared: a few hundred MB of graph.
MCLA_LINKS = 20_000_000
# Exact linkage of this many rows takes 100 MB and a tenth of a second.
LINKAGE_LEAVES = 5000
# The value of Huang, Wang and Lai (2018).
LWEA_THETA = 0.4
# A mean entropy over this many members is close to that over all.
LWEA_FEWEST_JUDGES = 50
# Labels counted for the entropies: a fraction of a second.
LWEA_WORK = 200_000_000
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

# --- Other methods

# The most central member is among the few nearest to any consensus.
REFERENCE_CANDIDATES = 32
# A mean ARI over this many members ranks the candidates as all would.
REFERENCE_JUDGES = 500
# A relative gain in likelihood below this changes no label.
EM_TOLERANCE = 1e-5
# They give each standard deviation to about 1%.
SITE_ROWS_FOR_SPREAD = 4000
# The index of structureless data hardly changes with more.
SITE_NULL_ROWS = 1000
# A site a third tighter than noise is plainly real; set on the seven UCI sets.
SITE_FULL_WEIGHT_GAIN = 1 / 3
# A site that looks like noise still breaks ties.
SITE_LEAST_WEIGHT = 0.05

# --- The default: its tree. These were set together, on the families and the public pools.

# More leaves place no border better, since the votes redraw each; and the tree costs their cube.
LEAVES = 96
# With fewer, the seeds would miss some clusters.
LEAVES_PER_CLUSTER = 4
# Given k and few samples, half as many do as well, down to this many.
LEAVES_GIVEN_K = 64
# Nor do they need fewer samples a leaf: so on the families and pools, cut to 60 to 150 rows.
LEAF_SAMPLES = 3
# Where many samples have at most so many times as many distinct rows, each is a leaf: that costs
# little beside the samples, and no seed can then decide a border.
ALL_AS_LEAVES = 3
# A walk over this many takes a second.
MOST_LEAVES = 2048
# A base cluster of half the cohesion gets a sixteenth of the walk, so that little leaks through it.
COHESION_SQUARINGS = 2
# Two steps join the parts of a cluster that fine members split; more blur its neighbours in.
WALK_STEPS = 2
# Given k, of two merges that the walk hardly tells apart, that of smaller groups comes first.
RELUCTANCE = 0.1

# --- The default: a node's quality. Set with the above.

# The power of recall if all members are equally fine, and if they range widely.
RECALL_POWERS = 0.485, 0.11
# That range: the deviation of the log share of pairs together, as from k = 5 to 15.
WIDE_SPREAD = 0.32
# Against recall: a higher power gives finer clusters.
PRECISION_POWER = 0.26
# Without k, a low power keeps one tight part from outweighing the rest of its cluster. Given k, a
# high one lets a small, clear cluster beat the split of a large one.
QUALITY_POWER_WITHOUT_K, QUALITY_POWER_WITH_K = 0.3, 2
# In log quality: nodes that are better by less differ from the tree's own cut by noise.
CUT_BONUS = 0.06
# A power of a quarter. At 0 small clusters draw in the samples of large ones, and at 1 the reverse.
AFFINITY_ROOTS = 2

# --- The default: settled clusters and specks

# Too little to outvote a majority, and enough to survive the rounding of the votes.
DISSENTING_VOTE = 2**-12
# A settled cluster under this share of the largest is outliers, which other methods cannot place.
OUTLIER_SHARE = 0.002
# A member with up to this factor fewer clusters than k still shows how small one can be.
ABOUT_AS_MANY = 1.5
# A member's smallest cluster varies by a factor of two or three between runs, not of eight.
SPECK_OF_SMALLEST = 1 / 8
# The most contested cluster may be one large cloud; two merged ones are then among the next.
SPLITS_TRIED = 3
# The votes that follow a split may empty another small cluster, but seldom a third.
RESPENDING_ROUNDS = 3

# --- The default: the two extremes

# So few small clusters are just a small data set.
FEW_CLUSTERS = 50
# A sample of the rows would break up clusters of fewer samples.
SMALL_CLUSTER = 12
# Stray labels fill this share of the cells that even noise would. Members that err at borders stay
# far below it, which spares them the test of independence.
EVEN_STRAYS = 0.6
# Only noise itself fills so many.
NOISY_STRAYS = 0.9
# On planted copies of 50 to 1,000 samples, the estimated rank is at most 1% above the true k.
RANK_SLACK = 1.1
# Two classes whose shares correlate more than this are halves of one.
SAME_CLASS = 0.5
# Members that miscount put a tenth or more of the samples in a shared mode, or under a rival label.
# Heaps of stray rows put a hundredth there.
MISCOUNTED_SHARE = 0.04
# Room for members that merge a third of the classes away.
SPARE_CLASSES = 1.5
# Halves of one class have the same mode in well over a quarter of the members.
LEAST_SHARED_MODES = 0.251
# A bound for safety: two or three sweeps are usual.
LIKELIHOOD_SWEEPS = 100
# If fewer of the counts move, the next sweep changes almost no label.
LIKELIHOOD_TOLERANCE = 1e-3
# Points enough for a curve of the evidence.
MOST_K_SCORED = 60
# Members that agree this well have structure, with no need for a test.
PLAIN_AGREEMENT = 0.8
# In fewer samples, no test can tell structure from chance.
FEWEST_SAMPLES_TO_DOUBT = 30
# Faint structure shows in these, where the first coreset hides it.
ROWS_TO_DOUBT = 8192

# --- The test of independence

# So many members, against so many others, in so many clusters, stand for the rest.
TESTED_MEMBERS, TESTED_OTHERS, TESTED_CLUSTERS = 10, 24, 32
# A table of 32 MB.
MOST_TESTED_CELLS = 1 << 22
# Any model fails on enough data. One is good enough if on so many samples it misses by so little.
INDEPENDENCE_SAMPLES, TOLERATED_RESIDUAL = 2048, 1.3

# --- Rare classes

# The worst-explained rows: their similarities take milliseconds.
SUSPECTS = 1024
# So many rows that agree are no longer chance, and start a class.
RARE_NEIGHBOURS = 6
# A class stops changing by then.
RARE_ROUNDS = 3
# The suspects hold no more classes of a useful size.
MOST_RARE_CLASSES = 32
# A row joins if it is at least half as close to the class as its usual row.
RARE_CLOSENESS = 0.5
# In nats a row: the other classes would give such rows a twentieth as often.
LEAST_RARE_MARGIN = 3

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

# --- Votes for very many clusters

# Past this many clusters, a label's votes are looked up for the few that matter, and not all read.
LONG_VOTES = 64
# A linkage's label votes for the clusters that hold one in so many of its samples, so for few.
MINOR_SHARE = 32
# The default also joins groups that just miss a majority, as where half the members split a record
# off. On the records workload lower values change nothing more.
NEAR_MAJORITY = 0.4
# The records workload peaks at 43: codes, vocabulary, counts and votes.
BYTES_PER_LABEL = 64

# --- Starts for very many clusters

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
RIVAL_WEIGHT = 0.78

# --- Columns that are no clusterings

# A sweep's finest member stays within this factor of its coarser ones; a count is far past it.
FAR_FINER = 10
# A column that repeats no value needs less; linkages of 3 records an entity stay below it.
FAR_FINER_IF_DISTINCT = 4
# Ensembles draw k up to the root of n, so twice that is no sign of anything.
PLAUSIBLE_ROOTS = 2
# Beyond chance, a fine clustering keeps this share of its pairs in a coarser one. Counts do not.
NESTED_SHARE = 0.25
# Rows enough to hold thousands of such pairs, where there are any.
LABELS_TO_JUDGE_COLUMNS = 1 << 20
# A long table has a sample, a member and a label, and seldom more than two other columns.
LONG_TABLE_COLUMNS = range(3, 6)
# Each member of a long table labels at least this share of the samples.
LONG_TABLE_FILL = 0.25
# Rows that would repeat by chance; that none does is then no chance.
LONG_TABLE_REPEATS = 4
# With fewer items, or clusters, a true ensemble's rows can count up in order by chance.
FEWEST_DRAWN_ITEMS, FEWEST_DRAWN_CLUSTERS = 6, 3

# --- Soft members

# Shares are rounded to tenths. Finer steps cost time in proportion, and gain nothing on mixtures.
SOFT_SEATS = 10
# Lets through float16, and shares that were written with three decimals.
SOFT_SUM_TOLERANCE = 5e-3

# --- Features and graphs

# In more dimensions, a k-d tree visits most points, and inner products are faster.
TREE_DIMENSIONS = 7
# The neighbour graph is of a sample of this many; in many dimensions its cost is quadratic.
GRAPH_ROWS = 10_000
# With fewer sampled rows a cluster, a neighbourhood is larger than the cluster.
GRAPH_ROWS_PER_CLUSTER = 20
# Without a k-d tree, the neighbours of this many take about a minute.
MOST_SEARCHED_ROWS = 200_000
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

# --- Resampled k-means

# With fewer, the seed would decide between two close k; on a small cohort they are cheap.
COHORT_RESAMPLES, COHORT_SAMPLES = 100, 300
# Enough for more samples, whose ambiguity is steadier, and for a clusterer of unknown cost.
RESAMPLES = 30
# Two for each cluster find the one that hides two; past this many, time counts for more.
MOST_BISECTIONS = 8
# About 2 + log k, as Arthur and Vassilvitskii (2007) advise.
SEED_TRIALS = 3
# A missed blob costs far more than this; setting an outlier apart seldom gains as much.
SEEDED_START_MARGIN = 0.9
# Samples for each feature, up to which a matrix of distances is faster than coordinates.
MATRIX_SAMPLES_PER_FEATURE = 100
# Such a matrix takes 100 MB.
MOST_MATRIX_SAMPLES = 5000
# They give each share of the CDF to about 0.01.
SELECTION_CDF_ROWS = 2000

# --- The test against reference data

# Each reference costs their square; they hold a cluster of 1% five times.
TESTED_SAMPLES = 500
# Fewer for each cluster would leave too little scatter to compare.
TESTED_PER_CLUSTER = 10
# The fewest that can give a p-value below 0.01.
LEAST_REFERENCES = 100
# Enough for a mean; also the references between two looks at whether to go on.
REFERENCE_BATCH = 20
# Besag and Clifford (1991): once so many references are as extreme, p is known well enough.
EXCEEDANCES_TO_STOP = 10
# Each costs as much as the data do, and they hardly differ.
RESAMPLED_REFERENCES = 4
# In standard deviations: uniform noise taken for Gaussian would be a false alarm.
TAILS_PAST_UNIFORM = 3
# A squared distance to the nearest sample, over the median pair's; in noise it is below 1.
ISOLATED = 1.5
# More isolated samples than this share are a loose cluster.
MOST_ISOLATED = 0.05

# --- The choice of k from features

# Ambiguities this close differ by a few samples on a boundary.
AS_STABLE = 0.02
# From 0.25 to 1 do alike on four tumour cohorts; the lower, the less the seed decides.
STABILITY_POWER = 1 / 3
# A rule that gives this share of the fitted samples their labels stands for the clusterer.
RULE_REPRODUCES = 0.9

# --- Scores

# Sparse features are made dense if that holds at most this many values for each stored one: the
# dense kernels are over ten times faster a value, and memory stays linear in the input.
DENSE_ENOUGH = 8
# A silhouette tile of this many float64 values is 256 kB, and stays in the second-level cache.
TILE_VALUES = 1 << 15
# A squared distance below this share of the squared norms has lost 6 of its 16 digits.
NEAR_PAIR = 1e-6

# --- The command

# A column of decimals is a list of names, such as 1.1 and 1.10, up to this many values or the
# root of its length. Trees of clusters have few leaves, and measurements pass both soon.
MOST_DECIMAL_NAMES = 20
# A value that a column lacks says little of a first row, until this many rows stand below it.
ROWS_TO_JUDGE_HEADER = 20
# The share of lone values estimates the chance of a new one (Good and Turing). Below this, a
# column is taken to have shown all that it holds.
MOST_LONE_SHARE = 0.1
# The silhouette takes time n², so past this `score` computes it only on request.
MOST_SAMPLES_FOR_SILHOUETTE = 50_000
# A column in which nothing recurs is taken for ids, with no option saying so, only from this many
# rows. In fewer, labels may be distinct by chance.
FEWEST_UNASKED_IDS = 20
