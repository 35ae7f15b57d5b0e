"""Edge scores from shortest paths and from random walks, block by block."""
