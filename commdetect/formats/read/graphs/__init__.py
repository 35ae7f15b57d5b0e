"""A reader for each graph format. Each turns a `Source` into a `Listing`."""
