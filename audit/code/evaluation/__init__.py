"""Scores that are measured unfairly."""
