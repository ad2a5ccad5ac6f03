"""What each agent is doing, and what that costs."""
