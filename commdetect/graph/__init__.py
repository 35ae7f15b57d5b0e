"""The `Network`, and the one builder that makes it from files and from Python values."""
