"""An ablation leaves in place the thing that it claims to take away.

Example: a row "w/o gate", run with `--no-gate`, where nothing reads `args.no_gate`.

The rule finds a switch that is set or offered and never read, when the paper reports a run without what it
names. It also finds a row that is labelled as having something removed, fixed or frozen, when that run's own
copy of the script trains a layer of that name. Either way, what separates the row from the full method is
something else, perhaps only noise.

Remedy: make the switch take effect and run the ablation again, or label the row as what ran.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.method.idle_networks import trained_parts
from holdsup.audit.code.method.switches import unread_switches
from holdsup.audit.code.questions.training import objectives
from holdsup.audit.code.reading import Code, read_code
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Claim, Finding, Verdict
from holdsup.checks.code.descriptions import names_the_same
from holdsup.checks.code.findings import flaw_finding, phrases, verdicts
from holdsup.checks.code.runs import distinct, scripts_by_row

NAME = "idle-ablation"
MODE = "fabricated ablations"
_REMOVED = r"(?:\b(?:no|without|w/o|remov\w+|disabl\w+|ablat\w+)\b|^[-−–])"
_HELD_STILL = r"\b(?:fixed|frozen|constant|static)\b"


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    if code.modules and not code.not_checked and (removals := _removals(case)):
        for flaw in {flaw.subject: flaw for flaw in distinct(case, code, unread_switches(code))}.values():
            if places := [text for text in removals if names_the_same(text.string, flaw.subject)]:
                yield from _report(flaw, places)
    yield from _rows_that_still_train(case, code)


def _removals(case: Case) -> list[Text]:
    labels = [row.label_text for table in case.tables for row in table.grid.rows if row.label_text]
    rows = [label for label in labels if re.search(_REMOVED, label.string, re.IGNORECASE)]
    return [*rows, *phrases(case, r"\b(?:without|w/o|remov\w+|disabl\w+|ablat\w+)(?: [\w-]+){1,4}")]


def _rows_that_still_train(case: Case, code: Code) -> Iterator[Claim | Finding]:
    seen = set()
    for label, scripts in scripts_by_row(case, code):
        match = re.search(
            rf"(?P<how>{_REMOVED}|{_HELD_STILL}) ?(?P<what>[a-z][\w -]*\w)", label.string, re.IGNORECASE
        )
        if not match or match[0].lower() in seen:
            continue
        for (script, name), call in code.derived(trained_parts).items():
            if (
                script in scripts
                and names_the_same(match["what"], name)
                and not _freezes(call.context.module.text, name)
            ):
                seen.add(match[0].lower())
                message = f'the row "{label}" comes from {script}, which trains `{name}` and uses it'
                # Prose may give the value between the two words: "a fixed 0.1 threshold".
                mentions = phrases(case, rf"{re.escape(match['how'])} (?:[\d.]+ )?{re.escape(match['what'])}")
                yield from _report(
                    Flaw(call, message, code.derived(objectives).path(call)), [label, *mentions]
                )
                break


def _freezes(script: str, name: str) -> bool:
    return bool(re.search(rf"{re.escape(name)}\b.*(?:\n.*)?requires_grad", script))


def _report(flaw: Flaw, places: list[Text]) -> Iterator[Claim | Finding]:
    yield (finding := flaw_finding(NAME, [flaw], places, is_shown=False))
    yield from verdicts("method", places, Verdict.UNSUPPORTED, finding)
