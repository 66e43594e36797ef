"""Comparisons, and gains that the logs do not bear out."""
