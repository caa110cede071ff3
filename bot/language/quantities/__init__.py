"""Numbers, units and sums of money."""
