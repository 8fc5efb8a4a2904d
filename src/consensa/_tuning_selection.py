"""Thresholds for the choice of k and of the resolution."""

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

# --- The choice

# Ambiguities this close differ by a few samples on a boundary.
AS_STABLE = 0.02
# From 0.25 to 1 do alike on four tumour cohorts; the lower, the less the seed decides.
STABILITY_POWER = 1 / 3
# A rule that gives this share of the fitted samples their labels stands for the clusterer.
RULE_REPRODUCES = 0.9
