"""One output format a file. None of them computes a verdict."""
