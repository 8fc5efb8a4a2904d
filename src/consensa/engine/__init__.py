"""The steps that the methods share."""
