"""Each command parses its options, calls one library function and returns the result."""
