"""Thresholds of reading input, each with its reason."""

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
