"""A study of one table: hypotheses, splits, tests and the journal. Discovery writes it; audits redo it."""
