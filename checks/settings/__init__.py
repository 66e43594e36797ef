"""Stated settings against the code and configuration of the reported runs."""
