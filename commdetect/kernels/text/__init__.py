"""From bytes to cells and numbers, and back."""
