"""Printed numbers against logged ones."""
