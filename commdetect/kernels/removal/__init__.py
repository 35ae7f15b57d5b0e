"""Girvan and Newman's loop, which applies the steps of `paths` to just the pairs that a removal affects."""
