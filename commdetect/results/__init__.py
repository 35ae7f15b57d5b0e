"""What the methods return, and how callers' groupings become that."""
