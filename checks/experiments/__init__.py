"""Experiments that were not run, or not as reported."""
