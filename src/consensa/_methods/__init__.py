"""The consensus methods, one family a file."""
