"""Turn the sources that holdsup is sure of into entries, and draft those that are left to the author."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from holdsup.audit.checked import Checked
from holdsup.audit.checking import CheckedPaper, verified
from holdsup.audit.claims.grid import Grid
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.declared.attachment import attach
from holdsup.audit.declared.doubts import Doubts
from holdsup.audit.declared.drafting import Draft, Drafter, as_toml
from holdsup.audit.declared.entries import SourcesFile, parse_sources
from holdsup.audit.declared.places import Places, printed_digits
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.report import Candidate, Location
from holdsup.audit.verifier import Firmness


@dataclass(frozen=True, slots=True)
class Unpinned:
    text: str
    location: Location
    reason: str
    #: Sources that might be its own. An equal value is no proof.
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True, slots=True)
class Left:
    """Numbers that need a source, and the entry to paste for them, with its sources empty."""

    numbers: tuple[Unpinned, ...]
    entry: str


def pin_paper(paper: CheckedPaper, file: SourcesFile) -> tuple[str, int, list[Left]]:
    """The text to add to the file, the count of numbers that it covers, and what is left."""
    places, doubts = Places(paper.inventory), Doubts(paper.inventory, paper.workspace)
    needed, covered, work = set(places.results), attach(file, places).numbers, paper.workspace
    # Settings are found again by every audit, and need no entry.
    items = {
        item.stated: item for item in paper.numbers if item.stated in needed or not item.proposal.is_setting
    }
    items |= {
        c: verified(c, work.proposals.get(c, Proposal()), work) for c in places.results if c not in items
    }
    drafter = Drafter(places)
    open_ = [item for claim, item in items.items() if claim not in covered and drafter.can_place(claim)]
    reasons = {item.stated: _why_not(item, paper, doubts) for item in open_}
    sure = {item.stated: item for item in open_ if not reasons[item.stated]}
    while True:  # An entry is kept only if, when it is read back, it gives each of its numbers its source.
        sources = {claim: _signed(item, paper) for claim, item in sure.items()}
        escaped = {claim: source.replace("$", "$$") for claim, (source, _) in sources.items()}
        signs = {claim: sign for claim, (_, sign) in sources.items() if sign}
        text = "".join(f"\n{entry}" for _, entry in drafted_entries(escaped, signs, drafter))
        read = attach(parse_sources(replace(file.text, text=text)), places).numbers
        astray = [claim for claim in sure if claim not in read or read[claim].source != sources[claim][0]]
        if not astray:
            break
        reasons |= dict.fromkeys(astray, "no words single it out")
        sure = {claim: item for claim, item in sure.items() if claim not in astray}
    left = {i.stated: i for i in open_ if i.stated not in sure and i.stated in needed}
    drafts = drafted_entries(dict.fromkeys(left, ""), {}, drafter)
    listed = [
        Left(tuple(_unpinned(left[c], reasons[c], work) for c in claims), entry) for claims, entry in drafts
    ]
    return text, len(sure), sorted(listed, key=lambda each: each.numbers[0].location)


def _why_not(item: Checked, paper: CheckedPaper, doubts: Doubts) -> str:
    if not item.agrees:
        return f"{item.verdict}: {item.verification.reason}"
    if not item.is_sure and printed_digits(item.number) < 2 and not item.stated.owner:
        return "so round a number may equal the candidate by luck"
    if not item.is_sure and item.number.bound in ("above", "below") and not item.proposal.is_computed:
        return "many results keep to this bound"
    declared = verified(item.stated, replace(item.proposal, basis="declared"), paper.workspace)
    if not declared.agrees:
        return "it rests on other numbers of the paper"
    return (doubt := doubts.on(declared)) and f"the source that gives it {doubt}"


def _signed(item: Checked, paper: CheckedPaper) -> tuple[str, str]:
    """A size would still agree after the difference had turned round, so its sign is written down too."""
    source, evaluate = item.proposal.source, paper.workspace.evaluator.evaluate
    if not (item.stated.is_size and item.mention):
        return source, ""
    if evaluate(source).call.name == "abs":
        source = source.removeprefix("abs(").removesuffix(")")
    evaluation = evaluate(source)
    number = evaluation.single.number
    return source, "+-"[number < 0] if number and evaluation.call.name in ("-", "change") else ""


def drafted_entries(
    sources: Mapping[NumberClaim, str], signs: Mapping[NumberClaim, str], drafter: Drafter
) -> Iterator[tuple[list[NumberClaim], str]]:
    groups: dict[Grid | NumberClaim, dict[NumberClaim, str]] = defaultdict(dict)
    for claim, source in sources.items():
        groups[claim.grid or claim.owner or claim][claim] = source
    for key, own in groups.items():
        if isinstance(key, Grid):
            yield list(own), as_toml("table", drafter.table(key, own))
        else:
            sign: Draft = {"sign": signs[key]} if key in signs else {}
            yield list(own), as_toml("claim", drafter.claim(own) | sign)


def _unpinned(item: Checked, reason: str, work: Workspace) -> Unpinned:
    source, value = item.proposal.source, item.expected
    own = [Candidate(source, value)] if value is not None and not item.verification.is_internal else []
    equal = (
        c for c in item.candidates if verified(item.stated, Proposal(c.source, Firmness.FIRM), work).agrees
    )
    candidates = {candidate.source: candidate for candidate in (*own, *equal)}
    return Unpinned(str(item.number), item.number.location, reason, tuple(candidates.values()))
