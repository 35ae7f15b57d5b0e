"""Graphlets: the connected graphs of 2 to 5 nodes, and how often they occur in a network."""
