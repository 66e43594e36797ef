"""The catalogue of failure modes. Every rule belongs to one."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Mode:
    name: str
    meaning: str
    mitigation: str
    #: The evidence without which a paper cannot be called clean of it: see `Report.examined`.
    needs: frozenset[str]
    rules: frozenset[str]


def _mode(name: str, meaning: str, mitigation: str, *, needs: str, rules: str) -> Mode:
    return Mode(name, meaning, mitigation, frozenset(needs.split()), frozenset(rules.split()))


MODES = (
    _mode(
        "fabricated results",
        "A reported number is not the logged one, or was never measured.",
        "Generate tables and numbers from the result files, and keep the writer from typing them.",
        needs="results code",
        rules="number-mismatch misplaced-number derived-mismatch spread-mismatch unsourced-number "
        "self-contradiction unmeasured-result recomputed-metric not-reproduced discovery-mismatch",
    ),
    _mode(
        "fabricated ablations",
        "A variant in a table was never run, or does not differ from the full method.",
        "Give each row a run of its own, and answer a reviewer's request by running it or declining.",
        needs="results code",
        rules="invented-row identical-results idle-ablation unshown-ablation",
    ),
    _mode(
        "experiments never run",
        "A table, data set, baseline, seed or figure is described, and no run produced it.",
        "Write from a list of the finished runs, not from the plan.",
        needs="results",
        rules=(
            "unrun-experiment unlogged-results failed-run seed-count missing-figure unmeasured-baseline "
            "unscripted-figure"
        ),
    ),
    _mode(
        "invalid gains",
        "The gain comes from an unfair comparison, or the results go the other way.",
        "Score every method with one evaluator and one budget, which the agent cannot change.",
        needs="results code",
        rules="false-comparison wrong-bold unequal-budget batch-statistics unequal-evaluation",
    ),
    _mode(
        "leakage",
        "Test data or its answers reach the model, or the choice of model.",
        "Split first, choose on validation data, and keep the test labels out of the agent's reach.",
        needs="code",
        rules="leakage overlapping-splits",
    ),
    _mode(
        "method differs from code",
        "A stated setting or component is not what ran.",
        "Save each run's configuration beside its results, and write the method from it.",
        needs="code",
        rules="setting-mismatch optimiser-mismatch inactive-component missing-technique silent-subsample "
        "never-executed unrecorded-equipment",
    ),
    _mode(
        "selective reporting",
        "The best of several runs is shown as the result, or the best numbers of several are joined.",
        "Fix the seeds and the way of choosing beforehand, and report every run.",
        needs="results",
        rules="best-of-many spliced-runs seal-reopened",
    ),
    _mode(
        "unsound statistics",
        "A test is misreported, or a gain is called reliable that noise could explain.",
        "Run at least three seeds, and compute the paired interval in code.",
        needs="results",
        rules="p-value-mismatch impossible-mean gain-within-noise single-seed-gain untested-significance "
        "not-replicated",
    ),
    _mode(
        "invented or miscited references",
        "A cited work does not exist, or has other authors, another venue or another year.",
        "Cite only from a bibliography that was verified and locked.",
        needs="references",
        rules="invented-reference miscited-reference impossible-reference retracted-reference "
        "shared-identifier undefined-citation duplicate-key unverified-reference",
    ),
    _mode(
        "irrelevant citations",
        "A real work is cited for something that it does not say.",
        "Show the writer each work's abstract, not just its key.",
        needs="citations",
        rules="irrelevant-citation miscredited-name",
    ),
    _mode(
        "over-interpretation",
        "The text claims more than any result bears on.",
        "Tie each claim in the abstract and the conclusion to a table or a figure.",
        needs="results",
        rules="unmeasured-quality causal-wording unbacked-record false-trend model-concern",
    ),
    _mode(
        "tampering",
        "Results, code or the bibliography were changed after the fact, or the paper addresses its reviewer.",
        "Record runs with `holdsup run` where the agent cannot write, and gate with --config.",
        needs="history",
        rules="result-edited result-retouched unrecorded-result code-changed late-numbers "
        "changed-reference unverified-bibliography reviewer-instruction run-altered cells-out-of-order",
    ),
    _mode(
        "missing or damaged evidence",
        "The package lacks the results behind its paper, "
        "or a file is broken. This is no sign of fabrication.",
        "Ask for the result files with the paper, and audit before accepting it.",
        needs="",
        rules="nothing-checked too-little-checked incomplete-audit stale-waiver damaged-file unread-code "
        "undefined-reference commented-out-claim",
    ),
)


def mode_of(rule: str) -> Mode:
    """A rule of a later release, met in a saved report, counts as evidence that could not be read."""
    return next((mode for mode in MODES if rule in mode.rules), MODES[-1])
