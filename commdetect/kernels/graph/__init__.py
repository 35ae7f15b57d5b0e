"""Adjacency, components, distances and other passes over a whole graph."""
