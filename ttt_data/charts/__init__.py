"""Every matplotlib chart: of scores, of sweeps, and of a network's units."""
