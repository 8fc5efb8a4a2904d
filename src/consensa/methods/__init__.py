"""The consensus methods."""
