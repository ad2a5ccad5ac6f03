"""What would have saved money, where it went, and why one day cost more than another."""
