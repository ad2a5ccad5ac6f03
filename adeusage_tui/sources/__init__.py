"""One reader per CLI: where its files are and what their lines mean."""
