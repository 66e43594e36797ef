"""Read the code of a package, without importing or running it, into a graph of where each value came from."""
