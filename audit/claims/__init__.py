"""What a paper says: its numbers, the sentences and table cells they stand in, and their roles."""
