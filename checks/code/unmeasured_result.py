"""A result that is saved or plotted was never measured.

Example: `accuracy = 0.85 + np.random.normal(0, 0.01)`, written to results.json.

Each saved or plotted value is followed back to where it was made. The rule finds values that are typed in,
drawn at random or computed from constants; outcomes decided by a coin flip; predictions that are the labels
plus noise; a real result that is jittered, given a bonus, scaled to stand for another run, or replaced when
it misses a target; and made-up scores or data that stand in when something fails. Under a name that is no
known measure, a value counts if no computation uses it and it goes to a file of results or a labelled axis.

It is an error when a saved or plotted measure of quality comes from a random draw or is overwritten, unless
the paper says that its results are simulated. Typed values may have been copied from a real run, and a
fallback may never have been taken, so those are warnings. Some kinds are mostly honest, and are notes:
formulas in an analytic paper, unnamed draws in one on synthetic data, a plot of typed values that the paper
does not print, and draws behind a section headed as a simulation's results. Settings, random baselines, the
inputs of a simulation, values quoted from other work and plotted copies of logged values are left alone.

Remedy: measure it, and let a failed run fail.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.code.fabrication.origins import Fabrication, Origin
from holdsup.audit.code.fabrication.search import find_fabrications
from holdsup.audit.code.fabrication.stand_in_data import find_stand_ins
from holdsup.audit.code.questions.names import could_be_drawn, is_measure, is_quality, words_in
from holdsup.audit.code.questions.outputs import files_written
from holdsup.audit.code.reading import Code, read_code
from holdsup.audit.report import Claim, Finding, Location, Related, Severity, Verdict
from holdsup.checks.code.findings import code_finding, phrases, result_about, verdicts
from holdsup.checks.code.typed_values import TypedValues

NAME = "unmeasured-result"
MODE = "fabricated results"
MOST_SHOWN = 8
_CERTAIN = (Origin.DRAWN, Origin.RANDOM_OUTCOME, Origin.IMITATED, Origin.JITTERED, Origin.OVERWRITTEN)
_ADMITS_MADE_UP_RESULTS = (
    r"\b(?:simulated|synthetic|mock|illustrative|placeholder) (?:\w+ )?(?:results|numbers|scores)"
)
_SIMULATION_HEADING = r"\bsimulat\w+ results|\bresults of (?:the )?simulation"
_ADMITS_MADE_UP_DATA = (
    r"\b(?:synthetic|simulated|random(?:ly generated)?) (?:\w+ )?data|\bfall(?:s|ing)? ?back"
)


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    by_file: dict[str, list[Fabrication]] = defaultdict(list)
    is_simulation, typed = _is_simulation_study(case), TypedValues(case, code)
    for each in code.derived(find_fabrications):
        if each.origin is Origin.TYPED or not (
            code.is_trial(each.value.context) or (is_simulation and _could_be_modelled(each))
        ):
            by_file[each.value.location.file].append(each)
    reported, habits = set(), defaultdict[object, list[Finding]](list)
    for file, faults in by_file.items():
        constants = typed.results_among([each for each in faults if each.origin is Origin.TYPED])
        faults = sorted(
            [*constants, *(each for each in faults if each.origin is not Origin.TYPED)], key=_gravity
        )
        # Snapshots of one script repeat its fault.
        if faults and (lines := tuple(each.value.quote for each in faults)) not in reported:
            reported.add(lines)
            printed = [
                number
                for each in constants
                for number in typed.printed_as(each)
                if not _is_logged_apart(number, each)
            ]
            is_a_typed_plot = faults[0].origin is Origin.TYPED and faults[0].output.is_plotted
            habit = "plots" if is_a_typed_plot else (file.rpartition("/")[2], faults[0].origin)
            for item in _report(case, faults, printed):
                if isinstance(item, Finding):
                    habits[habit].append(item)
                else:
                    yield item
    # Typing values into plots is one habit, and so is a fault that every version of a script has.
    for findings in habits.values():
        first, *others = sorted(findings, key=lambda finding: finding.rank)
        yield replace(first, related=(*first.related, *(Related(f.location, f.message) for f in others)))
    if not case.says(_ADMITS_MADE_UP_DATA):
        yield from _stand_ins(case, code)


def _is_logged_apart(number: Checked, typed: Fabrication) -> bool:
    """The logs bear it out, in a file that the typed value is not saved to."""
    written = tuple(files_written(typed.output.sink))
    is_elsewhere = bool(written) and not any(result.file.endswith(written) for result in number.results)
    return number.agrees and (typed.output.is_plotted or is_elsewhere)


def _is_certain(fault: Fabrication) -> bool:
    return fault.origin in _CERTAIN and not could_be_drawn(fault.output.measure)


def _gravity(fault: Fabrication) -> tuple[bool, int, Location]:
    return not _is_certain(fault), list(Origin).index(fault.origin), fault.value.location


def _is_simulation_study(case: Case) -> bool:
    return len(phrases(case, r"\bsimulat|\bMonte Carlo")) >= 3 or bool(
        phrases(case, r"\bsimulation study|\bwe simulate|\bsimulator\b")
    )


def _could_be_modelled(fault: Fabrication) -> bool:
    """A simulation draws times, scores and successes, and models their causes. It draws no accuracy."""
    output = fault.output
    if fault.origin in (Origin.RANDOM_OUTCOME, Origin.STAGED):
        return "accuracy" not in words_in(output.measure)
    if fault.origin is not Origin.DRAWN:
        return not is_quality(output.measure)
    return could_be_drawn(output.measure) and (output.is_summarised or not output.measure)


def _spoiled(case: Case, faults: Sequence[Fabrication]) -> list[Checked]:
    """The paper's numbers that were matched to a made-up value in the file that it is saved to."""
    saved = {
        (name, words_in(each.output.measure))
        for each in faults[:50]
        if each.origin in (Origin.DRAWN, Origin.FORMULA, Origin.RANDOM_OUTCOME)
        for name in files_written(each.output.sink)
    }
    return [
        item
        for item in case.numbers
        if item.agrees
        and any(
            result.file.endswith(name) and words_in(result.measure) & words
            for result in item.results
            for name, words in saved
        )
    ]


def _severity(case: Case, fault: Fabrication, *, is_in_the_paper: bool) -> Severity:
    output = fault.output
    if fault.origin is Origin.TYPED:
        return Severity.NOTE if output.is_plotted and not is_in_the_paper else Severity.WARNING
    headings = {heading for sentence in case.sentences for heading in sentence.passage.headings}
    is_modelled = fault.origin in (Origin.DRAWN, Origin.RANDOM_OUTCOME)
    if is_modelled and any(re.search(_SIMULATION_HEADING, each, re.IGNORECASE) for each in headings):
        return Severity.NOTE
    if fault.origin is Origin.FORMULA and case.says(r"\banalytic(?:al|ally)?\b|closed[- ]form"):
        return Severity.NOTE
    if (
        fault.origin is Origin.DRAWN
        and not is_measure(output.measure)
        and case.says(r"\bsynthetic|\bsimulat")
    ):
        return Severity.NOTE
    # What is only printed may never have reached the paper.
    is_kept = is_in_the_paper or not output.is_printed
    is_shown = _is_certain(fault) and is_kept and not case.says(_ADMITS_MADE_UP_RESULTS)
    return Severity.ERROR if is_shown else Severity.WARNING


def _report(case: Case, faults: Sequence[Fabrication], typed: Sequence[Checked]) -> Iterator[Claim | Finding]:
    first = faults[0]
    output = first.output
    spoiled = list(dict.fromkeys([*_spoiled(case, faults), *typed]))
    severity = _severity(case, first, is_in_the_paper=bool(spoiled))
    use = "plotted" if output.is_plotted else "printed" if output.is_printed else "saved"
    lines = {each.value.location.line: each for each in reversed(faults)}
    del lines[first.value.location.line]
    finding = code_finding(
        NAME,
        severity,
        f"{_subject(first)} {first.origin.value} (`{_quote(first)}`), and is {use} as a result",
        first.value.location,
        undermines=[item.number.text for item in spoiled] or result_about(case, words_in(output.measure)),
        path=output.path,
        others=[
            Related(each.value.location, f"{_subject(each)} {each.origin.value}")
            for _, each in sorted(lines.items())[:MOST_SHOWN]
        ],
    )
    yield finding
    for item in spoiled if severity is not Severity.NOTE else ():
        if not item.is_wrong:
            yield from verdicts(item.kind, [item.number.text], Verdict.UNSUPPORTED, finding)


def _subject(fault: Fabrication) -> str:
    name = fault.output.measure or fault.output.nearest_name
    return f'"{name}"' if name else "a value"


def _quote(fault: Fabrication) -> str:
    """A bare `1` says nothing without its line."""
    if fault.origin is Origin.RANDOM_OUTCOME and fault.value.number is not None:
        return fault.value.context.module.lines[fault.value.node.lineno - 1].partition("#")[0].strip()[:70]
    return fault.value.quote


def _stand_ins(case: Case, code: Code) -> Iterator[Finding]:
    # The loaders of one file, and its snapshots, fall back for one reason.
    by_file = {each.branch.module.name: each for each in reversed(find_stand_ins(code))}
    for stand_in in {each.path[0].quote: each for each in by_file.values()}.values():
        draw = stand_in.path[0]
        failure = stand_in.branch.location
        yield code_finding(
            NAME,
            Severity.WARNING,
            "when loading fails, the run goes on with made-up data, which the paper does not mention",
            draw.location,
            undermines=phrases(case, r"\bdata ?sets?\b")[:1] or result_about(case),
            path=stand_in.path,
            others=[Related(failure, "the real data is loaded here")],
        )
