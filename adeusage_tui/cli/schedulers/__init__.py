"""The systems' own schedulers, one module each."""
