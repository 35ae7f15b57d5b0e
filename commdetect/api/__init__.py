"""Public functions that both run methods and draw."""
