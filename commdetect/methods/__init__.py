"""The methods that divide a network into communities."""
