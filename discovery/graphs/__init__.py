"""From a table and its claims to a graph of direct links."""
