"""The works that a paper cites: read them, look them up, and compare."""
