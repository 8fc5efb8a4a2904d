"""The cell_votes kernel."""
