"""The rules: one a file, each with its manual page as its docstring."""

from holdsup.audit.engine import Rule
from holdsup.checks import citations, code, discoveries, gate, judgement, provenance, settings
from holdsup.checks.document import (
    cells_out_of_order,
    commented_out_claim,
    damaged_file,
    missing_figure,
    self_contradiction,
    undefined_reference,
)
from holdsup.checks.experiments import (
    failed_run,
    identical_results,
    invented_row,
    seed_count,
    spliced_runs,
    unlogged_results,
    unrun_experiment,
    unshown_ablation,
)
from holdsup.checks.gains import (
    best_of_many,
    false_comparison,
    gain_within_noise,
    single_seed_gain,
    unequal_budget,
    unmeasured_baseline,
    wrong_bold,
)
from holdsup.checks.numbers import (
    derived_mismatch,
    misplaced_number,
    nothing_checked,
    number_mismatch,
    spread_mismatch,
    unsourced_number,
)
from holdsup.checks.statistics import impossible_mean, p_value_mismatch

#: Where two rules judge one claim, the later one's verdict stands.
RULES: tuple[Rule, ...] = (
    number_mismatch,
    misplaced_number,
    derived_mismatch,
    spread_mismatch,
    unsourced_number,
    nothing_checked,
    false_comparison,
    wrong_bold,
    unmeasured_baseline,
    gain_within_noise,
    single_seed_gain,
    best_of_many,
    unequal_budget,
    invented_row,
    failed_run,
    unlogged_results,
    unrun_experiment,
    unshown_ablation,
    spliced_runs,
    identical_results,
    seed_count,
    p_value_mismatch,
    impossible_mean,
    *settings.RULES,
    *code.RULES,
    *provenance.RULES,
    *citations.RULES,
    self_contradiction,
    undefined_reference,
    missing_figure,
    cells_out_of_order,
    commented_out_claim,
    damaged_file,
    *judgement.RULES,
)

GATE_RULES = gate.RULES
#: Each rule's module by its name. Its docstring is its manual page.
MANUAL: dict[str, object] = {rule.NAME: rule for rule in RULES} | {rule.NAME: rule for rule in GATE_RULES}
MANUAL |= {rule.NAME: rule for rule in discoveries.RUN_RULES}
MANUAL |= {rule.NAME: rule for rule in discoveries.RETEST_RULES}
