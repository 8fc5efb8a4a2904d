"""What a fit is made of: starts, the loop of sweeps, and the choice of k."""
