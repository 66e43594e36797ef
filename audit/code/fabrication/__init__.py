"""Reported numbers that were made up rather than measured."""
