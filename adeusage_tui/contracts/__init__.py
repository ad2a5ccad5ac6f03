"""The public pydantic models."""
