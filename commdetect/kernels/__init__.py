"""Compiled loops: arrays in, arrays out. No other package knows about numba."""
