"""The engine behind every report: priced sums of the ledger, by period and filter."""
