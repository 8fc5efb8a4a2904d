"""The silhouette kernel."""
