"""Runs any CLI's probe safely, and says when one is due."""
