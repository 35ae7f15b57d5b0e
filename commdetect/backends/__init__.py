"""Other machinery that can run our work."""
