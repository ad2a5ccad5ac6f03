"""The SQLite ledger: schema, merge and queries."""
