"""Propose a source for each ± value and each end of an interval, from the value that it belongs to."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.units import distance
from holdsup.audit.proposal import Proposal, Reading
from holdsup.audit.proposers.lookup.ranking import FAR, NEAR, Ranking, nearest
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.naming import name_key
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.verifier import Firmness

_COMPUTED = ("sd", "psd", "sem", "ci", "normal_ci")
_DECLARED = {
    r"standard error|\bs\.?e\.?m?\b|std\.? ?err": ("se", "sem"),
    r"standard dev|\bstd\b|\bsd\b|\bs\.d\.": ("sd", "psd"),
    r"\bt[ -]interval": ("ci",),
}
_OTHER_END = (("low", "high"), ("#0", "#1"), ("min", "max"), ("l", "u"), ("lb", "ub"))

Ranker = Callable[[NumberClaim], Ranking]


def propose_spreads(parts: Sequence[NumberClaim], rank: Ranker, work: Workspace) -> None:
    for part in parts:
        if part.part == "spread" and part.owner and not work.proposals[part.owner].source:
            _by_its_spread(part.owner, part, rank(part.owner), work)
    spreads = {part: dict(_spreads(part, work)) for part in parts if part.part == "spread"}
    agreeing = {
        part: [kind for kind, r in own.items() if part.number.admits(r.value)]
        for part, own in spreads.items()
    }
    usual = Counter((part.grid, kind) for part, kinds in agreeing.items() for kind in kinds)
    usual.update((None, kind) for part, kinds in agreeing.items() for kind in kinds if part.grid)
    missed = Counter(part.grid for part, kinds in agreeing.items() if spreads[part] and not kinds)
    for part, own in spreads.items():
        kind = max(
            agreeing[part] or own,
            key=lambda kind: (usual[part.grid, kind], kind in _declared(part)),
            default="",
        )
        is_usual = usual[part.grid, kind] >= max(2, 2 * missed[part.grid])
        if agreeing[part]:
            work.proposals[part] = work.propose(own[kind], Firmness.LIKELY)
        elif part.owner and work.proposals[part.owner].code == "no-run":
            work.proposals[part] = work.proposals[part.owner]
        elif own and part.owner and work.is_open(part.owner):
            # Its value is already wrong, so a spread that fits no kind is part of the same fault.
            work.proposals[part] = replace(work.propose(own[kind], Firmness.LIKELY), is_by_value=False)
        elif (found := _anywhere(part, rank, work)).source or not own:
            work.proposals[part] = found
        elif (
            kind in _declared(part) or is_usual or not any(r.value for r in own.values())
        ) and _is_the_spread(own[kind], part, work):
            work.proposals[part] = work.refute(part, own[kind])
        else:
            work.proposals[part] = replace(found, candidates=(own[kind],))
    ends = [part for part in parts if part.part != "spread"]
    for low, high in zip(ends[::2], ends[1::2], strict=True):
        _interval(low, high, rank, work)


def _is_the_spread(spread: Reading, part: NumberClaim, work: Workspace) -> bool:
    """It is stored beside the value, or follows from the very repeats that the value is the mean of."""
    centre = _centre(part, work)
    if not centre or not part.owner or part.owner.number.digits < 3 - bool(part.grid):
        return False
    if part.mention and part.mention.is_an_end:
        return False
    if not spread.summary or centre.result.over is Over.LEVELS:
        return not spread.summary  # A mean over levels may come with the spread of their rows.
    if centre.result.over is Over.REPEATS and spread.summary in _declared(part) and spread.value:
        return True
    return distance(spread.value, part.number.value) < math.log(2.5 * FAR if centre.result.parts else FAR)


def _declared(part: NumberClaim) -> tuple[str, ...]:
    words = part.mention.sentence.text.string if part.mention else ""
    words += " ".join((part.grid.caption, *(line.name for line in part.grid.columns))) if part.grid else ""
    found = [kinds for pattern, kinds in _DECLARED.items() if re.search(pattern, words, re.IGNORECASE)]
    return (*found[0], f"stored {found[0][0]}") if len(found) == 1 else ()


def _centre(part: NumberClaim, work: Workspace) -> Reading | None:
    proposal = work.proposals[part.owner] if part.owner else Proposal()
    return (
        proposal.readings[0] if proposal.source and proposal.readings and not proposal.is_computed else None
    )


def _spreads(part: NumberClaim, work: Workspace) -> Iterator[tuple[str, Reading]]:
    if centre := _centre(part, work):
        yield from _spreads_of(centre, work)


def _spreads_of(centre: Reading, work: Workspace) -> Iterator[tuple[str, Reading]]:
    """Each kind of spread that is stored beside the value, or follows from its repeats."""
    result, scale = centre.result, abs(centre.scale)
    sampled = result if len(result.samples) > 1 else work.index.repeated(result)
    if sampled and len(sampled.samples) > 1 and not result.place.repeat:
        kinds = _COMPUTED if len(sampled.samples) < 5000 else _COMPUTED[:3]
        yield from (
            (kind, Reading(sampled, scale, kind))
            for kind in kinds
            if kind != "ci" or work.speaks_of_intervals
        )
    for copy in (*work.index.copies(result), result):
        for other in work.index.companions(copy):
            if other.place.spread and (other.file, other.place.repeat) == (copy.file, copy.place.repeat):
                yield f"stored {other.place.spread}", Reading(other, scale)


def _by_its_spread(owner: NumberClaim, spread: NumberClaim, ranking: Ranking, work: Workspace) -> None:
    """A value is of the one nearby result that has its ± value."""
    near = (
        r
        for r in (nearest(owner, result) for result in ranking.best(15))
        if distance(r.value, owner.number.value) < NEAR
    )
    found = [
        r
        for r in near
        if not r.result.place.spread
        and any(spread.number.rounds_from(s.value) for _, s in _spreads_of(r, work))
    ]
    if (
        found
        and spread.number.digits > 1
        and ranking.share(found[0].result) > 0.1
        and not owner.why_no_result
    ):
        agreeing = next((reading for reading in found if owner.number.admits(reading.value)), None)
        work.proposals[owner] = (
            work.propose(agreeing, Firmness.LIKELY) if agreeing else work.refute(owner, found[0])
        )


def _anywhere(part: NumberClaim, rank: Ranker, work: Workspace) -> Proposal:
    """A spread or an end that is stored under some other name, close to its value."""
    assert part.owner
    cues, centre = rank(part.owner).cues, _centre(part, work)
    words = {"spread": "std stderr ci", "low": "ci low", "high": "ci high"}[part.part]
    anchors = [(centre.result, 1.0)] if centre else cues.anchors
    senses = cues.senses | work.glossary.senses_in(words)
    match = work.rank(
        replace(cues, senses=senses, anchors=anchors, summaries=(), taken=[a for a, _ in anchors[:1]])
    ).match(part)
    if match.is_beyond_luck and (
        part.number.digits > 2 or (centre and centre.result.file == match.readings[0].result.file)
    ):
        return work.propose(match.readings[0], Firmness.LIKELY)
    return work.doubt(part, match)


def _interval(low: NumberClaim, high: NumberClaim, rank: Ranker, work: Workspace) -> None:
    found = {end: _anywhere(end, rank, work) for end in (low, high)}
    for end, other, sign in ((low, high, -1), (high, low, 1)):
        known = found[other].readings[0] if found[other].source and other.number.digits > 1 else None
        opposite = known and _opposite(known.result, sign, work)
        if known and opposite and end.number.admits(opposite.value * known.scale):
            found[end] = work.propose(known._replace(result=opposite), Firmness.LIKELY)
        elif known and opposite and not found[end].source and _is_beside(opposite, _centre(end, work)):
            found[end] = work.refute(end, known._replace(result=opposite))
    if (centre := _centre(low, work)) and not any(proposal.source for proposal in found.values()):
        found |= _computed_interval(low, high, centre, work)
    work.proposals.update(found)


def _is_beside(end: Result, centre: Reading | None) -> bool:
    return bool(centre and set(centre.result.names[:-1]) <= set(end.names))


def _opposite(end: Result, sign: int, work: Workspace) -> Result | None:
    keys = (end.key + sign * (name_key(high) - name_key(low)) for low, high in _OTHER_END)
    return next((other for key in keys for other in work.index.with_key(key) if other.file == end.file), None)


def _computed_interval(
    low: NumberClaim, high: NumberClaim, centre: Reading, work: Workspace
) -> dict[NumberClaim, Proposal]:
    """The value less and plus half an interval: of its repeats, or of its standard error."""
    halves = {}
    for kind, reading in _spreads_of(centre, work):
        if kind in ("ci", "normal_ci", "stored ci"):
            halves[kind] = work.source_of(reading), reading.value
        elif kind.endswith("se"):
            halves[kind] = f"normal_margin({work.source_of(reading)})", 1.959964 * reading.value
    fits = {
        kind: [end.number.admits(centre.value + s * half) for end, s in ((low, -1), (high, 1))]
        for kind, (_, half) in halves.items()
    }
    kind = max(fits, key=lambda kind: (sum(fits[kind]), kind in _declared(low)), default="")
    if not kind or not (
        all(fits[kind]) or kind in _declared(low) or (any(fits[kind]) and low.number.digits > 2)
    ):
        return {}
    sources = {
        end: f"{work.source_of(centre)} {sign} {halves[kind][0]}" for end, sign in ((low, "-"), (high, "+"))
    }
    firmness = Firmness.FIRM if kind in _declared(low) else Firmness.LIKELY
    return {
        end: Proposal(source, firmness, readings=(centre,), is_computed=True)
        for end, source in sources.items()
    }
