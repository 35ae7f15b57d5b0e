"""What the public functions accept as a graph or a grouping."""
