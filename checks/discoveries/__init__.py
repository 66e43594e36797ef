"""Rules about claims on a table: those of a `holdsup discover` run, and those given to `holdsup validate`."""
