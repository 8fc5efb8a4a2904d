"""The agglomerate kernel."""
