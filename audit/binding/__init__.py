"""Bind each number to the logged value that it is about."""
