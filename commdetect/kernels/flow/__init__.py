"""Kernels for random walks and currents."""
