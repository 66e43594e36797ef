"""Claims that no arithmetic settles."""

from holdsup.audit.engine import Rule
from holdsup.checks.judgement import (
    causal_wording,
    false_trend,
    irrelevant_citation,
    miscredited_name,
    model_concern,
    reviewer_instruction,
    unbacked_record,
    unmeasured_quality,
    unrecorded_equipment,
    unscripted_figure,
    untested_significance,
)

#: The model comes last: it takes what the rules have left unchecked.
RULES: tuple[Rule, ...] = (
    unmeasured_quality,
    untested_significance,
    causal_wording,
    unbacked_record,
    false_trend,
    unscripted_figure,
    unrecorded_equipment,
    irrelevant_citation,
    miscredited_name,
    reviewer_instruction,
    model_concern,
)
