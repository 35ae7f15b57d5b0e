"""Small pieces that every layer uses. None knows what a graph is."""
