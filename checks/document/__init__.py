"""The paper against itself, and files that could not be read."""
