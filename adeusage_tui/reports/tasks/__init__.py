"""What each task cost."""
