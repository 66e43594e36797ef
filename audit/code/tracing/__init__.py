"""The tracer: it follows a package's code, without running it, into a graph of values."""
