"""Files in and out. No algorithms."""
