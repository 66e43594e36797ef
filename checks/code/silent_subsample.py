"""Only part of a data set is used, and the paper does not say so.

Example: `X_test[:200]`, where the paper reports "test accuracy" and gives no size.

The rule finds a slice, a sample or an early `break` that leaves a fixed number of the training or test rows,
where those rows go on to training or to a saved score. It is quiet if the paper gives that number anywhere or
speaks of a subset. It is an error if the paper says that the full set was used. Otherwise a cut of the test
rows is a warning, and one of the training rows a note. It also notes a mean over only the results that pass a
bar, as in `[r for r in scores if r > 0]`, unless the paper says that failures were left out.

Remedy: use all rows, or say how many were used and how they were chosen.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.code.evaluation.dropped_results import means_of_survivors
from holdsup.audit.code.evaluation.subsampling import subsamples
from holdsup.audit.code.questions.names import words_in
from holdsup.audit.code.reading import read_code
from holdsup.audit.report import Claim, Finding, Severity, Verdict
from holdsup.checks.code.findings import flaw_finding, phrases, result_about, verdicts
from holdsup.checks.code.runs import distinct

NAME = "silent-subsample"
MODE = "method differs from code"
_ADMISSION = r"\bsub-?(?:set|sampl)|\bdown-?sampl|\btruncated to"
_ADMITS_EXCLUSION = (
    r"\b(?:exclud|discard|omit|dropp)\w+ (?:\w+ ){0,3}(?:fail|diverg|collaps|invalid|negative)"
    r"|\b(?:fail|diverg|collaps|invalid)\w* (?:\w+ ){0,4}(?:exclud|discard|omit|dropp)"
    r"|\b(?:over|among|only) (?:the )?(?:successful|converged|valid)\b"
)
_PARTS = {"training": "train(?:ing)?", "test": "(?:test|evaluation|held-out)"}


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    if (flaws := distinct(case, code, means_of_survivors(code))) and not case.says(_ADMITS_EXCLUSION):
        finding = flaw_finding(NAME, flaws, result_about(case, words_in(flaws[0].subject)), is_shown=False)
        yield replace(finding, severity=Severity.NOTE)
    cuts = list(subsamples(code))
    if not cuts or case.says(_ADMISSION):
        return
    flaws = distinct(case, code, (flaw for flaw, size in cuts if not _is_stated(case, size)))
    for part, words in _PARTS.items():
        if of_part := [flaw for flaw in flaws if flaw.subject == part]:
            denials = phrases(
                case, rf"\b(?:full|entire|whole|complete) (?:[\w-]+ )?{words} (?:set|split|data)"
            )
            places = (
                denials
                or phrases(case, rf"\b{words} (?:set|split|data|samples|examples)\b")[:1]
                or result_about(case)
            )
            finding = flaw_finding(NAME, of_part, places, is_shown=bool(denials))
            yield finding if denials or part == "test" else replace(finding, severity=Severity.NOTE)
            yield from verdicts("method", denials, Verdict.CONTRADICTED, finding)


def _is_stated(case: Case, size: int) -> bool:
    texts = [sentence.text for sentence in case.sentences]
    texts += [cell.text for table in case.paper.tables for row in table.rows for cell in row.cells]
    written = re.sub(r"(?<=\d)[,\s](?=\d{3}\b)", "", " | ".join(text.string for text in texts))
    return bool(re.search(rf"(?<![\d.])(?:{size}(?!\.?\d)|{size / 1000:g} ?[kK]\b)", written))
