"""Pictures as columns of the table."""
