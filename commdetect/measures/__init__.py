"""Numbers that describe a network or a partition of it."""
