"""Rules from what happened: run records, saved predictions, replays and git history."""

from holdsup.audit.engine import Rule
from holdsup.checks.provenance import (
    code_changed,
    late_numbers,
    never_executed,
    not_reproduced,
    overlapping_splits,
    recomputed_metric,
    result_edited,
    result_retouched,
    unrecorded_result,
    unverified_bibliography,
)

RULES: tuple[Rule, ...] = (
    result_edited,
    unrecorded_result,
    code_changed,
    never_executed,
    recomputed_metric,
    overlapping_splits,
    not_reproduced,
    result_retouched,
    late_numbers,
    unverified_bibliography,
)
