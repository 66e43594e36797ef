"""The report as one page that works offline: the paper, with each claim's verdict and evidence."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files

from holdsup.audit.report import Block, Finding, Location, Report, Verdict
from holdsup.reports import wording
from holdsup.reports.headline import headline_of
from holdsup.reports.markup import templates
from holdsup.reports.view import PLAIN, View

QUOTE_WIDTH = 160
#: A verdict is never shown by colour alone.
SIGNS = {Verdict.SUPPORTED: "✓", Verdict.CONTRADICTED: "✗", Verdict.UNSUPPORTED: "!", Verdict.UNCHECKED: "?"}


def render(report: Report, view: View = PLAIN) -> str:
    def quote(location: Location) -> tuple[str, str, str] | None:
        source = report.source_of(location)
        return wording.excerpt(source, location, QUOTE_WIDTH) if source.strip() else None

    about = _findings_by_claim(report)
    shown = set(_claims_in(report.blocks))
    script = files("holdsup.reports").joinpath("templates/audit.js").read_text(encoding="utf-8")
    page = templates().get_template("audit.html")
    return page.render(
        report=report,
        view=view,
        headline=headline_of(report, view.fail_on),
        wording=wording,
        signs=SIGNS,
        quote=quote,
        verdicts=Counter(claim.verdict for claim in report.claims),
        claims={claim.id: claim for claim in report.claims},
        elsewhere=[claim for claim in report.claims if claim.id not in shown],
        about=about,
        first_claim={f: claim for claim, findings in reversed(about.items()) for f in findings},
        caveats=list(wording.caveats(report)),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _findings_by_claim(report: Report) -> dict[str, list[Finding]]:
    """A finding about code names the claims that it undermines among its related places."""
    ids = {claim.location: claim.id for claim in report.claims}
    about = defaultdict(list)
    for finding in report.findings:
        for place in dict.fromkeys(finding.places):
            if place in ids:
                about[ids[place]].append(finding)
    return dict(about)


def _claims_in(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield from (piece.claim for piece in block.pieces if piece.claim)
        yield from _claims_in(block.children)
