"""The command's thresholds."""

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
