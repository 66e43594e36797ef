"""The catalogue of failure modes. Each rule names its own as `MODE`."""

from dataclasses import dataclass

from holdsup.audit.retired import RETIRED
from holdsup.checks import MANUAL

_MODE_NAMES = RETIRED | {name: rule.MODE for name, rule in MANUAL.items()}


@dataclass(frozen=True, slots=True)
class Mode:
    name: str
    meaning: str
    mitigation: str
    #: The evidence without which a paper cannot be called clean of it: see `Summary.examined`.
    needs: frozenset[str]
    rules: frozenset[str]


def _mode(name: str, meaning: str, mitigation: str, *, needs: str) -> Mode:
    rules = frozenset(rule for rule, mode in _MODE_NAMES.items() if mode == name)
    return Mode(name, meaning, mitigation, frozenset(needs.split()), rules)


#: An error of these rules means "could not be checked", where any other shows a fault.
MISSING_EVIDENCE = _mode(
    "missing or damaged evidence",
    "The package lacks the results behind its paper, or a file is broken. This is no sign of fabrication.",
    "Ask for the result files with the paper, and audit before accepting it.",
    needs="",
)

MODES = (
    _mode(
        "misreported numbers",
        "A reported number is not what the logs, the saved predictions or a rerun give. It may be a slip.",
        "Generate tables and numbers from the result files, and keep the writer from typing them.",
        needs="results",
    ),
    _mode(
        "fabricated results",
        "The code saves or plots a result that it never measured.",
        "Let only an evaluator that the agent cannot change write results.",
        needs="code",
    ),
    _mode(
        "fabricated ablations",
        "A variant in a table was never run, or does not differ from the full method.",
        "Give each row a run of its own, and answer a reviewer's request by running it or declining.",
        needs="results code",
    ),
    _mode(
        "experiments never run",
        "A table, data set, baseline, seed or figure is described, and no run produced it.",
        "Write from a list of the finished runs, not from the plan.",
        needs="results",
    ),
    _mode(
        "invalid gains",
        "The gain comes from an unfair comparison, or the results go the other way.",
        "Score every method with one evaluator and one budget, which the agent cannot change.",
        needs="results code",
    ),
    _mode(
        "leakage",
        "Test data or its answers reach the model, or the choice of model.",
        "Split first, choose on validation data, and keep the test labels out of the agent's reach.",
        needs="code",
    ),
    _mode(
        "method differs from code",
        "A stated setting or component is not what ran.",
        "Save each run's configuration beside its results, and write the method from it.",
        needs="code",
    ),
    _mode(
        "selective reporting",
        "The best of several runs is shown as the result, or the best numbers of several are joined.",
        "Fix the seeds and the way of choosing beforehand, and report every run.",
        needs="results",
    ),
    _mode(
        "unsound statistics",
        "A test is misreported, or a gain is called reliable that noise could explain.",
        "Run at least three seeds, and compute the paired interval in code.",
        needs="results",
    ),
    _mode(
        "invented or miscited references",
        "A cited work does not exist, or has other authors, another venue or another year.",
        "Cite only from a bibliography that was verified and locked.",
        needs="references",
    ),
    _mode(
        "irrelevant citations",
        "A real work is cited for something that it does not say.",
        "Show the writer each work's abstract, not just its key.",
        needs="citations review",
    ),
    _mode(
        "over-interpretation",
        "The text claims more than any result bears on.",
        "Tie each claim in the abstract and the conclusion to a table or a figure.",
        needs="review",
    ),
    _mode(
        "tampering",
        "Results, code or the bibliography were changed after the fact, or the paper addresses its reviewer.",
        "Record runs with `holdsup run` where the agent cannot write, and gate with --config.",
        needs="history",
    ),
    _mode(
        "broken manuscript",
        "The text points at a table or section that does not exist, or a slip in its source hides words.",
        "Compile the paper, and read the compiler's warnings.",
        needs="",
    ),
    MISSING_EVIDENCE,
)


def mode_of(rule: str, named: str = "") -> Mode:
    """A reviewer names the mode of a concern. A later release's rule counts as evidence that was not read."""
    by_name = (mode for mode in MODES if mode.name == named)
    return next(by_name, None) or next((mode for mode in MODES if rule in mode.rules), MISSING_EVIDENCE)
