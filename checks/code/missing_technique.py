"""The paper says that a common technique was used, and the code has no trace of it.

Example: "trained with gradient clipping", where no file clips anything.

About forty techniques, tests and measures are known, each with the least trace that it would leave. The rule
speaks only when all of the package's code was read, and that code does the work itself: it has its own
training loop or, for a test or a plot, saves its own results. Snapshots of runs that the paper does not
report are left out. It is a warning, since the step may have been done by code that the package does not
keep. Where running code makes the library call for a technique, the statement is confirmed.

Remedy: add the code that did it, or drop the statement.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.method.techniques import CALLS, TECHNIQUES, Technique
from holdsup.audit.code.questions.training import backward_calls
from holdsup.audit.code.reading import read_code
from holdsup.audit.code.tracing.values import Value
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Claim, Evidence, Finding, Related, Severity, Verdict
from holdsup.checks.code.descriptions import NEGATION
from holdsup.checks.code.runs import reported_scripts, unreported_snapshots

NAME = "missing-technique"
MODE = "method differs from code"


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    if code.not_checked or not code.modules:
        return
    files = {module.name for module in code.modules} - unreported_snapshots(code, reported_scripts(case))
    text = "\n".join(module.text for module in code.modules if module.name in files).lower()
    logged = "\n".join({result.measure for result in case.results.values}).lower()
    loops = [call for call in backward_calls(code) if call.location.file in files]
    for technique in TECHNIQUES:
        places = _statements(case, technique)
        if call := next(
            (c for c in code.calls(CALLS.get(technique.name, ())) if c.location.file in files), None
        ):
            yield from _confirmed(places, call)
        elif places and re.search(technique.needs, text) and not re.search(technique.trace, text + logged):
            reason = (
                f"the paper says that it used {technique.name}, of which the reported runs' code has no trace"
            )
            related = [Related(place.location, "it is said here too") for place in places[1:]]
            is_of_training = not re.search("test|correlation", technique.name)
            related += [
                Related(call.location, "the model is trained here") for call in loops[:is_of_training]
            ]
            yield Finding(NAME, Severity.WARNING, reason, places[0].location, tuple(related))
            yield from (
                Claim("method", each.string, each.location, Verdict.UNSUPPORTED, reason) for each in places
            )


def _confirmed(places: list[Text], call: Value) -> Iterator[Claim]:
    file, line = call.location.file, call.location.line
    reason, evidence = f"{file}:{line} calls {call.name}", Evidence(file, f"/{line}/{call.name}", 1)
    return (
        Claim("method", each.string, each.location, Verdict.SUPPORTED, reason, (evidence,)) for each in places
    )


def _statements(case: Case, technique: Technique) -> list[Text]:
    search = re.compile(rf"\b(?:{technique.said})\b", re.IGNORECASE).search
    return [
        sentence.text.cut(*match.span())
        for sentence in case.sentences
        if (match := search(sentence.text.string))
        and sentence.states_own_setup
        and (
            sentence.is_ours
            or re.search(
                "set-?up|experiment|implement|train|evaluat|result",
                " ".join(sentence.passage.headings),
                re.IGNORECASE,
            )
        )
        and not NEGATION.search(sentence.text.string)
    ]
