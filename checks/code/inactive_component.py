"""A component that the paper describes has no effect in the code.

Example: "we add a contrastive loss", where the code has `loss = task_loss + contrastive_loss.detach()`.

The rule finds a network or loss that nothing calls; one that a flag switches off in the reported runs'
configuration; a term that is weighted by zero, cut off from the gradient or never added to the objective; and
a network described as learned whose parameters no optimiser is given. It speaks only when the paper describes
the component by the words of its name in the code.

It is an error when the code alone shows it: a detached term, or a literal zero. Otherwise it is a warning,
since the run may have used code or arguments that the package does not keep.

Remedy: put the component into effect and run again, or describe the method that ran.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.method.cut_gradients import cut_from_gradient, left_out_of_objective
from holdsup.audit.code.method.idle_networks import (
    left_out_of_optimiser,
    never_called,
)
from holdsup.audit.code.method.switches import switched_off, weighted_by_zero
from holdsup.audit.code.questions.configuration import read_configuration
from holdsup.audit.code.questions.names import component_words
from holdsup.audit.code.questions.training import backward_calls
from holdsup.audit.code.reading import Code, read_code
from holdsup.audit.code.vocabulary import COMPONENT_NOUNS, TERM_NOUNS
from holdsup.audit.report import Claim, Finding, Verdict
from holdsup.checks.code.descriptions import descriptions
from holdsup.checks.code.findings import flaw_finding, verdicts
from holdsup.checks.code.runs import distinct, reported_folders

NAME = "inactive-component"
MODE = "method differs from code"
#: What a sentence must also say, where a component may be described for another reason than being trained.
_OPTIMISED = r"\b(?:add|combin|minimi[sz]|optimi[sz]|train|objective|regulari[sz]|encourag|penali[sz])"
_LEARNED = r"\b(?:learn|train(?:ed|able|s)?\b|jointly|end-to-end)"


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    reported = set()
    for flaws, nouns, context in _suspects(case, code):
        for flaw in distinct(case, code, flaws):
            if (words := component_words(flaw.subject)) in reported:
                continue
            described = descriptions(case, flaw.subject, nouns)
            places = [
                text
                for sentence, text in described
                if re.search(context, sentence.text.string, re.IGNORECASE)
            ]
            if places:
                reported.add(words)
                yield (finding := flaw_finding(NAME, [flaw], places, is_shown=flaw.is_certain))
                verdict = Verdict.CONTRADICTED if flaw.is_certain else Verdict.UNSUPPORTED
                yield from verdicts("method", places[:1], verdict, finding)


def _suspects(case: Case, code: Code) -> Iterator[tuple[Iterator[Flaw], frozenset[str], str]]:
    if not code.modules:
        return
    configuration = case.folder.parsed(read_configuration).of_runs(reported_folders(case))
    yield cut_from_gradient(code), TERM_NOUNS, ""
    yield weighted_by_zero(code, configuration), TERM_NOUNS, ""
    yield switched_off(code, configuration), COMPONENT_NOUNS, ""
    # These argue from something being absent, so they need all of the code that trained.
    if not code.not_checked and backward_calls(code):
        yield left_out_of_objective(code), TERM_NOUNS, _OPTIMISED
        yield left_out_of_optimiser(code), COMPONENT_NOUNS, _LEARNED
        yield never_called(code), COMPONENT_NOUNS, ""
