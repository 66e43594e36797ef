"""Claims about a table: a discovery run's, derived again from its data, and anyone's, tested on new rows."""
