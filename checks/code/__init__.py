"""Rules that read the code that ran."""

from holdsup.audit.engine import Rule
from holdsup.checks.code import (
    batch_statistics,
    idle_ablation,
    inactive_component,
    leakage,
    missing_technique,
    silent_subsample,
    unequal_evaluation,
    unmeasured_result,
    unread_code,
)

RULES: tuple[Rule, ...] = (
    unmeasured_result,
    batch_statistics,
    leakage,
    inactive_component,
    idle_ablation,
    missing_technique,
    silent_subsample,
    unequal_evaluation,
    unread_code,
)
