"""Local moving, refinement and aggregation: the steps of the multilevel methods."""
