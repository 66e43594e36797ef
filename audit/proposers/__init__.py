"""Proposers: each suggests a source for a claim, and says how firmly the words point to it. None gives a verdict."""
