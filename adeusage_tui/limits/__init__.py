"""When and how to ask a CLI for its plan limits."""
