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

# --- The default

RELUCTANCE = 1e-3
LW = .06
ABOUT_AS_MANY = 1.5
SPECK_OF_SMALLEST = 1 / 8
SHARP = .3
SHARP_K = 2
ALPHA = 0.5
RECALL_POWERS = 0.45, 0.12
WIDE_SPREAD = 0.3
PRECISION_POWER = 0.28
COHESION_POWER = 4
WALK_STEPS = 2
LEAVES = 96
LEAVES_PER_CLUSTER = 4
MOST_LEAVES = 2048
DISSENTING_VOTE = 2**-12
OUTLIER_SHARE = 0.002
FEW_CLUSTERS = 200
SMALL_CLUSTER = 12
EVEN_STRAYS = 0.6
NOISY_STRAYS = 0.9
SAME_CLASS = 0.5
LEAST_SHARED_MODES = 0.251
LIKELIHOOD_SWEEPS = 100
LIKELIHOOD_TOLERANCE = 1e-3
MOST_K_SCORED = 60
PLAIN_AGREEMENT = 0.8
FEWEST_SAMPLES_TO_DOUBT = 30
ROWS_TO_DOUBT = 8192
