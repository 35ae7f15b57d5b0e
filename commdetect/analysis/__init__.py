"""Numbers that describe a network, judge a grouping of it, or compare several."""
