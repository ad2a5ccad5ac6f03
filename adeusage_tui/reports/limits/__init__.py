"""How much of each plan is left."""
