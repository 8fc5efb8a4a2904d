"""Plain numerics that know nothing of ensembles."""
