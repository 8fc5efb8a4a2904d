"""From a user's data to compact codes, in blocks of rows."""
