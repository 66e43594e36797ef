"""Rules about the works that a paper cites. Each also runs alone, under `holdsup cite`."""
