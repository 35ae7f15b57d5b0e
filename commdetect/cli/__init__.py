"""The commands. Each parses its options, calls one library function and renders the result."""
