"""A logged metric is not what the saved predictions and labels give.

Example: runs/gate/metrics.json has an accuracy of 0.912, and 874 of the 1,000 rows of
runs/gate/predictions.csv are right.

Accuracy, precision, recall, F1, binary AUC, MSE, RMSE and MAE are recomputed, under each usual way of
averaging. Predictions belong to the logged value that their folder, file, keys and columns name. It is an
error if the paper reports the value. It is a warning if it does not, for a regression error, whose targets
may have been rescaled, and for AUC. Where predictions fit several logged values and match none, or look like
a round-sized excerpt, nothing is concluded. Where nothing is logged, a package's only predictions are
compared with the paper itself.

Remedy: compute the metric from the predictions that are published.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import sqrt

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.proposal import Proposal
from holdsup.audit.provenance.ledger import start_of
from holdsup.audit.provenance.metrics import NAMES, REGRESSION
from holdsup.audit.provenance.predictions import Scored, read_predictions, run_words, without_suffix
from holdsup.audit.report import Claim, Finding, NotChecked, Related, Severity, Verdict
from holdsup.audit.results.tables import Result
from holdsup.audit.sources.predictions import source_of_score
from holdsup.audit.verifier import Firmness
from holdsup.audit.words import meaning_of
from holdsup.checks.grouping import finding_on
from holdsup.checks.provenance.reliance import affected, overruled, quoting

NAME = "recomputed-metric"
MODE = "misreported numbers"
#: Words that a logged metric may have without being about other rows than the predictions.
_PLAIN = meaning_of("test final evaluation score macro micro weighted binary overall percent roc")
#: Single precision, or a dropped last batch, moves a metric this much.
SLACK = 0.002
_EXCERPT_SIZES = (10, 20, 25, 50, 100, 200, 500, 1000)


def check(case: Case) -> Iterator[Claim | Finding | NotChecked]:
    predictions = case.folder.parsed(read_predictions)
    yield from predictions.not_checked
    logged = _logged_metrics(case) if predictions.scored else []
    of_metric = cache(lambda metric: [(result, words) for result, words in logged if metric in words])
    is_one_run = len({scored.words for scored in predictions.scored}) == 1
    compared = set()
    for scored in predictions.scored:
        wrong = []
        for metric, values in scored.scores.items():
            results = _about(scored, metric, of_metric(metric))
            if any(_matches(result.value, values) for result in results):
                compared.add(scored.file)
            elif len({result.value for result in results}) == 1 and not _may_be_excerpt(
                scored, results[0], values
            ):
                wrong.append((metric, results[0]))
        if wrong:
            compared.add(scored.file)
            yield from _report(case, scored, wrong)
        elif not logged and is_one_run and (judged := list(_against_the_paper(case, scored))):
            compared.add(scored.file)
            yield from judged
    for file in sorted({scored.file for scored in predictions.scored} - compared):
        yield NotChecked(file, "its predictions could not be tied to one reported metric")


def _logged_metrics(case: Case) -> list[tuple[Result, frozenset[str]]]:
    return [
        (result, run_words(without_suffix(result.file), *result.names, result.place.repeat))
        for result in case.results.values
        if not result.summary and not result.place.spread and meaning_of(result.measure) & NAMES
    ]


def _about(scored: Scored, metric: str, logged: Sequence[tuple[Result, frozenset[str]]]) -> list[Result]:
    """The logged values that have all the words of the predictions, and no word that means something else."""
    own, allowed = scored.words - _PLAIN, scored.words | _PLAIN | {metric}
    return [
        result
        for result, words in logged
        if words <= allowed
        and own <= words | run_words(*result.place.hints)
        and not ("test" in words and own & {"train", "validation"})
    ]


def _matches(logged: float, values: Sequence[float]) -> bool:
    rounding = 0.55 * 10.0 ** -len(f"{logged:.10f}".rstrip("0").partition(".")[2] or "0")
    scaled = (value * scale for value in values for scale in (1, 100))
    return any(abs(logged - value) <= max(rounding, SLACK * abs(value)) for value in scaled) or any(
        logged > 1 and logged == round(100 * value) for value in values
    )


def _may_be_excerpt(scored: Scored, result: Result, values: Sequence[float]) -> bool:
    """A round number of rows, whose metric is within sampling error of the logged one."""
    share = result.value / 100 if result.value > 1 else result.value
    error = sqrt(max(share * (1 - share), 0.01) / scored.count)
    return scored.count in _EXCERPT_SIZES and any(abs(value - share) < 3 * error for value in values)


def _report(case: Case, scored: Scored, wrong: list[tuple[str, Result]]) -> Iterator[Claim | Finding]:
    quoted = {result: quoting(case, result.file, {result.pointer}) for _, result in wrong}
    metric, result = min(wrong, key=lambda pair: not quoted[pair[1]])
    scale = 100 if result.value > 1 and metric not in REGRESSION else 1
    nearest = min((value * scale for value in scored.scores[metric]), key=lambda v: abs(v - result.value))
    reason = (
        f"{result} is {result.value:.6g}, but the {scored.count} rows of {scored.file} give {nearest:.4g}"
    )
    numbers = [item for some in quoted.values() for item in some]
    is_shown = bool(numbers) and metric not in REGRESSION | {"auc"}
    proposal = Proposal(source_of_score(scored, metric, nearest / scale), Firmness.FIRM)
    for item in numbers:
        is_the_value = is_shown and item.kind == "number" and item.results == (result,)
        if is_the_value:
            yield replace(case.verified(item.kind, item.number, proposal), reason=reason)
        else:
            yield from overruled([item], Verdict.UNSUPPORTED if is_shown else Verdict.UNCHECKED, reason)
    related = (Related(start_of(scored.file), "the predictions and labels"), *affected(numbers[1:]))
    place = numbers[0].number.location if numbers else start_of(result.file)
    yield Finding(
        NAME, Severity.ERROR if is_shown else Severity.WARNING, reason, place, related, result.evidence
    )


def _against_the_paper(case: Case, scored: Scored) -> Iterator[Claim | Finding]:
    """The paper may give other runs' values too, so only a lone value can be wrong."""
    for metric in scored.scores:
        stated = [item for item in case.numbers if _states(item, metric)]
        for item in stated:
            scale = 100 if metric not in REGRESSION and item.number.value > 1 else 1
            source = source_of_score(scored, metric, item.number.value / scale)
            claim = case.verified(item.kind, item.number, Proposal(source, Firmness.LIKELY))
            if not claim.is_faulted:
                yield claim
            elif item is stated[0] and len({other.number.value for other in stated}) == 1:
                yield from (claim, finding_on(NAME, [claim]))


def _states(item: Checked, metric: str) -> bool:
    if item.verdict is not Verdict.UNCHECKED or item.kind != "number" or item.number.bound:
        return False
    words = item.entry.labels if item.entry else item.mention.sentence.text.string if item.mention else ""
    return meaning_of(words) & (NAMES | {"train", "validation", "baseline"}) == {metric}
