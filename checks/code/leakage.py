"""The test data, or their answers, reach the model that is scored on them.

Example: `SelectKBest().fit_transform(X, y)`, and only then `train_test_split`.

The rule finds a scaler, selector or resampler fitted before the split; test rows in training; a checkpoint,
threshold or setting chosen on the test set; a held-out score computed on training rows; reference labels that
are a model's output or random; and a causal model that sees later tokens. Which part a value belongs to
follows from how it was made (`train=False`, a split, a key), and only failing that from its first name.

It is an error when the code alone shows the fault. It is a warning when the harm may be slight (a scaler),
when the part is known only by name, or when the paper admits to it. Choosing on the test set is an error when
the paper says that a validation set was used.

Remedy: split first, fit and choose on the training and validation rows, and score the test rows once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from holdsup.audit.case import Case
from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.leakage.false_labels import labelled_at_random, labelled_by_a_model
from holdsup.audit.code.leakage.future_tokens import sees_later_tokens
from holdsup.audit.code.leakage.preprocessing import fitted_before_split
from holdsup.audit.code.leakage.selection_on_test import chosen_on_test_rows
from holdsup.audit.code.leakage.train_test_overlap import (
    scored_on_training_rows,
    trained_on_test_rows,
)
from holdsup.audit.code.questions.names import words_in
from holdsup.audit.code.reading import Code, read_code
from holdsup.audit.report import Claim, Finding, Verdict
from holdsup.checks.code.findings import flaw_finding, gains_in, phrases, result_about, verdicts
from holdsup.checks.code.runs import distinct

NAME = "leakage"
MODE = "leakage"
_HELD_OUT = (
    r"\b(?:held[- ]|hold-?)out(?: \w+)?|\bunseen (?:data|\w+s)\b|\b(?:test|validation) (?:set|split|data)"
)
_BY_VALIDATION = (
    r"\b(?:select|cho[so]|tun|pick|stopp)\w*\b[^.;]{0,60}\b(?:on|by|using|with) (?:[\w-]+ ){0,3}validation\b"
    r"|\b(?:best|lowest|highest) validation"
)


@dataclass(frozen=True, slots=True)
class Form:
    find: Callable[[Code], Iterator[Flaw]]
    #: What the paper says that the flaw makes untrue, and what it would say to admit to the flaw.
    denial: str
    admission: str


_FORMS = (
    Form(fitted_before_split, _HELD_OUT + r"|\bcross-validat\w+", r"\btransductive|\bbefore (?:the )?split"),
    Form(trained_on_test_rows, _HELD_OUT, r"\btransductive|\btest-time (?:training|adaptation)|\boracle"),
    Form(scored_on_training_rows, _HELD_OUT, r"\bin-sample|\bevaluat\w+ on the (?:same|training)"),
    Form(
        labelled_by_a_model,
        r"\bground[- ]truth|\b(?:true|gold) labels?",
        r"\b(?:pseudo|silver|proxy)[- ]?label",
    ),
    Form(
        labelled_at_random,
        r"\bcross[- ]entropy|\blabel(?:s|led|ed)\b",
        r"\b(?:random\w*|shuffled|permuted) (?:\w+ )?labels",
    ),
)


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    for form in _FORMS:
        if flaws := distinct(case, code, form.find(code)):
            yield from _report(case, form, flaws)
    if flaws := distinct(case, code, chosen_on_test_rows(code)):
        denials = phrases(case, _BY_VALIDATION)
        places = denials or phrases(case, r"\bbest\b[^.;]{0,30}\b(?:epoch|checkpoint|threshold)|" + _HELD_OUT)
        yield flaw_finding(NAME, flaws, places or result_about(case), is_shown=bool(denials))
    if flaws := distinct(case, code, sees_later_tokens(code)):
        gains = gains_in(case, r"\bloss(?:es)?\b|\bperplexit")
        described = phrases(case, r"\b(?:last|final) (?:hidden state|token|position)|\bpool(?:ed|ing)\b")
        finding = flaw_finding(NAME, flaws, [*described[:1], *gains] or result_about(case), is_shown=False)
        yield finding
        yield from verdicts("comparison", gains, Verdict.UNSUPPORTED, finding)


def _report(case: Case, form: Form, flaws: list[Flaw]) -> Iterator[Claim | Finding]:
    first = flaws[0]
    denials = phrases(case, form.denial, about=words_in(first.subject))
    # A score that is merely called an evaluation is at fault only if the paper calls it held out.
    if form.find is scored_on_training_rows and not (first.is_certain or denials):
        return
    is_shown = first.is_certain and not case.says(form.admission)
    finding = flaw_finding(
        NAME, flaws, denials[:3] or result_about(case, words_in(first.subject)), is_shown=is_shown
    )
    yield finding
    if is_shown and form.find in (trained_on_test_rows, scored_on_training_rows):
        yield from verdicts("method", denials[:1], Verdict.CONTRADICTED, finding)
