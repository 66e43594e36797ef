"""How often a paper's PDF gives the verdict that its LaTeX gives.

Each PACKAGE holds both. The numbers of the two reports are paired by their text, and where a text recurs, by
the words around them. A number of the LaTeX that has no partner in the PDF counts as a disagreement.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from holdsup import audit_package
from holdsup.audit.report import RESULT_KINDS, Claim, Report


def in_context(report: Report) -> dict[str, list[tuple[Claim, set[str]]]]:
    """For each spelling, its claims with the words near them in their paragraph or row."""
    claims = {claim.id: claim for claim in report.claims if claim.kind in RESULT_KINDS}
    found = defaultdict(list)
    for block in report.blocks:
        rows = [[piece for cell in row.children for piece in cell.pieces] for row in block.children]
        for pieces in (block.pieces, *rows):
            for n, piece in enumerate(pieces):
                if claim := claims.pop(piece.claim, None):
                    before = " ".join(other.text for other in pieces[:n])[-80:]
                    after = " ".join(other.text for other in pieces[n + 1 :])[:80]
                    found[spelling(claim)].append((claim, set(re.findall(r"[\w.]+", f"{before} {after}"))))
    for claim in claims.values():
        found[spelling(claim)].append((claim, set()))
    return found


def spelling(claim: Claim) -> str:
    return re.sub(r"[^\d.]", "", claim.text)


def paired(source: Report, typeset: Report) -> tuple[list[tuple[Claim, Claim | None]], int]:
    """Each number of the source with its partner, and how many of the PDF's have none."""
    theirs, pairs = in_context(typeset), []
    for text, own in in_context(source).items():
        partners = {}
        offers = [(len(a & b) / (len(a | b) or 1), one, other) for one, a in own for other, b in theirs[text]]
        for _, one, other in sorted(offers, key=lambda offer: -offer[0]):
            if one not in partners and other not in partners.values():
                partners[one] = other
        pairs += [(claim, partners.get(claim)) for claim, _ in own]
    return pairs, sum(map(len, theirs.values())) - sum(other is not None for _, other in pairs)


def errors(report: Report) -> int:
    return sum(finding.severity == "error" for finding in report.findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", metavar="PACKAGE", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="list each disagreement")
    options = parser.parse_args()
    for package in options.packages:
        pdf = next(iter(package.glob("paper.pdf")), None) or package / f"{package.name}.pdf"
        source = audit_package(package, with_text=True)
        typeset = audit_package(package, papers=pdf.name, with_text=True)
        pairs, extra = paired(source, typeset)
        misses = [(one, other) for one, other in pairs if not other or other.verdict != one.verdict]
        print(
            f"{1 - len(misses) / (len(pairs) or 1):6.1%} of {len(pairs):3} numbers, {extra:2} more in PDF; "
            f"errors {errors(source)} and {errors(typeset)}  {package}",
            flush=True,
        )
        for one, other in misses * options.misses:
            print(f"  line {one.location.line}: {one.text} {one.verdict}, {other and other.verdict}")


if __name__ == "__main__":
    main()
