"""Kernels that place nodes on a page."""
