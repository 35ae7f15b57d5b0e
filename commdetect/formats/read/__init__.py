"""From files to networks and groupings."""
