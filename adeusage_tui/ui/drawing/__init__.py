"""Lines, inks and themes."""
