"""What a period cost, and on what."""
