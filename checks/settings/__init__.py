"""Stated settings against the code and configuration of the reported runs."""

from holdsup.audit.engine import Rule
from holdsup.checks.settings import optimiser_mismatch, setting_mismatch

RULES: tuple[Rule, ...] = (setting_mismatch, optimiser_mismatch)
