"""Readers of the files that group nodes. The names of a graph, where there is one, settle what a file leaves open."""
