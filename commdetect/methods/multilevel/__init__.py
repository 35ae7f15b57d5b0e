"""The methods that move nodes between communities."""
