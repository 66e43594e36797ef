"""A test score is scaled by its own batch, and each batch holds one class.

Example: `(s - s.mean()) / s.std()` on every batch of an outlier score, where inliers and outliers come from
separate loaders and are joined only to compute the AUROC.

Such a score knows which batch it came in, and so which class. The gain is gone once the batches are mixed, as
they are in use. The mean, deviation, range, rank and softmax of a batch or a whole split all count. Scaling
within one sample, by training statistics, or after the classes are joined is fine.

Remedy: take the statistics from training data, or shuffle the classes together before scoring.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.evaluation.batch_statistics import scaled_by_own_batch
from holdsup.audit.code.reading import read_code
from holdsup.audit.report import Claim, Finding, Verdict
from holdsup.checks.code.findings import flaw_finding, gains_in, phrases, result_about, verdicts
from holdsup.checks.code.runs import distinct

NAME = "batch-statistics"
MODE = "invalid gains"
_RANKING = r"\bAU(?:RO|PR)?C\b|\bAUPR\b|\bFPR|\bdetect"


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    if flaws := distinct(case, code, scaled_by_own_batch(code)):
        gains = gains_in(case, _RANKING)
        places = gains or phrases(case, _RANKING) or result_about(case)
        yield (finding := flaw_finding(NAME, flaws, places, is_shown=True))
        yield from verdicts("comparison", gains, Verdict.UNSUPPORTED, finding)
