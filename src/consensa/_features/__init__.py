"""Members from features or a graph, the choice of k, the estimators, and sites."""
