"""Reported statistics against arithmetic."""
