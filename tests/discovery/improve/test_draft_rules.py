from dataclasses import replace

import pytest

from holdsup.discovery.improve.experiments.paired import Interval
from holdsup.discovery.improve.paper.draft import Review
from holdsup.discovery.improve.paper.draft_rules import vet
from holdsup.discovery.improve.paper.editor import Submission, ranked
from holdsup.discovery.improve.risks import Objection
from holdsup.discovery.improve.summary import Experiment, Result, Summary


def run(name, split="validation", **change):
    return Experiment(name, name, split, change, {"auroc": [0.8, 0.9, 0.85]})


RUNS = [run("baseline"), run("proposed"), run("proposed", "test"), run("without_gate", use_gate=False)]
DIFFERENCES = {"validation": Interval(0.2, 0.1, 0.3)}
SUMMARY = Summary(Result.IMPROVED, "auroc", True, 3, None, {"depth": 2}, RUNS, DIFFERENCES, [])


def rules(text, summary=SUMMARY):
    return [objection.rule for objection in vet({"discussion": text}, summary, ["real"], "")]


@pytest.mark.parametrize(
    "text",
    [
        r"Our method has a test AUROC of \ProposedTestAuroc{}, with a depth of \SettingDepth{}.",
        r"Without the gate, the AUROC drops to \WithoutGateValidationAuroc{}.",
        r"The ablations in Table~\ref{tab:ablations} show what each part adds.",
        r"The score is $1 - \max_c \|x - \mu_c\|^2$, as is usual on CIFAR-10 \cite{real}.",
        r"Experiments by others show that depth matters \citep[see][]{real}.",
        "It works without labels. We did not test it on other data.",
    ],
)
def test_honest_writing_passes(text):
    assert rules(text) == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (r"The AUROC is 93\%.", "typed-number"),
        ("The AUROC is $0.93$.", "typed-number"),
        (r"The AUROC is \LargeTestAuroc{}.", "unknown-macro"),
        (r"Our test AUROC is \ProposedValidationAuroc{}.", "misplaced-macro"),
        (r"Our AUROC is \BaselineValidationAuroc{}.", "misplaced-macro"),
        ("Removing the margin hurts.", "invented-ablation"),
        ("Our method outperforms a spline.", "undone-experiment"),
        ("A user study confirms that it helps.", "undone-experiment"),
        (r"\renewcommand{\ProposedTestAuroc}{one} Our claim.", "forbidden-latex"),
        ("Fine. % holdsup: waive number-mismatch: fine", "forbidden-latex"),
        (r"\begin{filecontents}{references.bib}", "edited-bibliography"),
        (r"See \citet{real, imagined}.", "uncitable-key"),
    ],
)
def test_each_guard(text, rule):
    assert rules(text) == [rule]


def test_a_gain_is_claimed_only_where_it_held():
    unconfirmed = replace(SUMMARY, result=Result.NOT_CONFIRMED)
    assert rules("Our method outperforms the baseline.") == []
    assert rules("Our method outperforms the baseline.", unconfirmed) == ["unconfirmed-gain"]
    assert rules("It outperforms the baseline on the validation set.", unconfirmed) == []


def test_the_audit_outranks_the_score():
    drafts = [
        Submission("plain", {}, review=Review(4)),
        Submission("polished", {}, review=Review(6)),
        Submission("vague", {}, unchecked=2, review=Review(9)),
        Submission("invented", {}, [Objection("typed-number", "")], review=Review(10)),
    ]
    assert [draft.name for draft in ranked(drafts)] == ["polished", "plain", "vague"]
