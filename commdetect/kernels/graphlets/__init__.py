"""The loops behind graphlet counting.

They count *maps* of small patterns into the graph, which send edges to edges and ignore any other edge that is there
(Pinar, Seshadhri and Vishal 2017; Pashanasangi and Seshadhri 2020). `graphlets/formulas.py` says which tally is
which orbit. Nodes are ranked by degree, so "higher" and "lower" neighbours are those of higher and lower number.
"""
