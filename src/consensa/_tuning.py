"""Each threshold that changes a result or a route, with its reason."""

# --- Limits

# Seeding and linkage hold a matrix of clusters by clusters: 1 GB at twice this many.
MOST_CLUSTERS = 8192
# A dense assignment problem of this size takes a few GB.
MOST_MATCHED_PAIRS = 2**27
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
# Up to this many cells SciPy's dense solver beats its sparse one.
DENSE_MATCHING = 1 << 22

# --- Coresets

# A start on this many rows takes about a millisecond, and sees clusters of a few percent.
START_ROWS = 2048
# A cut is not refined on all rows, so it gets more; this holds each public pool whole.
CUT_ROWS = 20_000
# Rows move one at a time, which is ten times slower than a sweep.
MEDIAN_ROWS = 8192
# Fewer leave a cluster's shares too noisy to place other rows by.
ROWS_PER_CLUSTER = 30

# --- Starts

# Objectives closer than this are tied, so that rounding does not choose between runs.
TIE = 1e-12
# Runs whose objectives differ by this share have found the same optimum.
RECURS = 1e-4
# As is usual for k-means; the best has nearly always recurred by then.
MOST_STARTS = 10
# All starts together get a fraction of a second.
WORK_FOR_STARTS = 200_000_000
# Among the seeds for more clusters, a noisy row's nearest is often a wrong one.
SETTLE_SEEDS_ABOVE = 32
# A row is held in place if the agreement is under so many times its own part in the shares.
OWN_VOTES = 6
# As START_ROWS, for k-means.
KMEANS_START_POINTS = 2000
# In multiplications: a fraction of a second.
KMEANS_WORK_FOR_STARTS = 2_000_000_000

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
# Past that, fewer leaves, since grouping the rows takes time as well.
LINKAGE_GROUPS = 3000
# The value of Huang, Wang and Lai (2018).
LWEA_THETA = 0.4
# A mean entropy over this many members is close to that over all.
LWEA_FEWEST_JUDGES = 50
# Labels counted for the entropies: a fraction of a second.
LWEA_WORK = 200_000_000

# --- Other methods

# The most central member is among the few nearest to any consensus.
REFERENCE_CANDIDATES = 32
# A mean ARI over this many members ranks the candidates as all would.
REFERENCE_JUDGES = 500
# A relative gain in likelihood below this changes no label.
EM_TOLERANCE = 1e-5
# The median of few-cluster members may still set many samples apart.
MEDIAN_LEAST_BOUND = 64
# The search copies its table of clusters for each trial.
MEDIAN_MOST_BY_DEFAULT = 4096
# The starts are of four kinds, so the best must be reached four times.
MEDIAN_RECURRENCES = 4
# An eighth of the work that all starts may take.
MEDIAN_WORK_FOR_STARTS = 4_000_000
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
# A walk over this many takes a second.
MOST_LEAVES = 2048
# A base cluster of half the cohesion gets a sixteenth of the walk, so that little leaks through it.
COHESION_POWER = 4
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
# At 0 small clusters draw in the samples of large ones, and at 1 the reverse.
AFFINITY_POWER = 0.25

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
# Two classes whose shares correlate more than this are halves of one.
SAME_CLASS = 0.5
# Such halves have the same mode in well over a quarter of the members.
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
