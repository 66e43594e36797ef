"""Compare a cited list of authors with the recorded one."""

from dataclasses import dataclass

from holdsup.audit.references.model import Work
from holdsup.audit.references.names import Resemblance, is_group, name_parts, resemblance

#: Styles cut a list that is this long, and not all of them say so.
LONG_LIST = 10
MOST_COMPARED = 100


@dataclass(frozen=True, slots=True)
class Authorship:
    shared: int
    #: Cited, and not on record.
    strangers: tuple[str, ...]
    #: On record, and left out without an "et al.".
    omitted: tuple[str, ...]
    #: Cited with the right family name and another given name.
    misnamed: tuple[str, ...]
    is_reordered: bool

    @property
    def is_mostly_right(self) -> bool:
        return self.shared > len(self.strangers)


def compare_authors(cited: Work, record: Work) -> Authorship | None:
    """None if either side names no person, or they use different scripts."""
    ours, theirs = (
        [name for name in work.authors[:MOST_COMPARED] if not is_group(name)] for work in (cited, record)
    )
    if not ours or not theirs or _is_romanised(ours) != _is_romanised(theirs):
        return None
    pairs: dict[int, int] = {}
    misnamed = []
    for needed in (Resemblance.SAME, Resemblance.FAMILY):
        for position, name in enumerate(ours):
            if position not in pairs and (match := _match(name, position, theirs, pairs, needed)) is not None:
                pairs[position] = match
                misnamed += [name] * (needed is Resemblance.FAMILY)
    if not pairs and len(ours) == 1 and len(name_parts(ours[0])) == 1 and not cited.has_more_authors:
        return None  # A company, cited in place of its staff.
    _pair_changed_name(ours, theirs, pairs)
    order = [pairs[position] for position in sorted(pairs)]
    is_cut = cited.has_more_authors or (len(ours) >= LONG_LIST and order == list(range(len(ours))))
    listed = ours[: len(theirs)] if record.has_more_authors else ours
    # Common family names match by chance, so they count only beside a whole name that matches.
    is_chance = len(misnamed) == len(pairs) < len(ours)
    return Authorship(
        shared=0 if is_chance else len(pairs),
        strangers=tuple(name for position, name in enumerate(listed) if position not in pairs),
        omitted=()
        if is_cut
        else tuple(name for position, name in enumerate(theirs) if position not in order),
        misnamed=tuple(misnamed),
        is_reordered=order != sorted(order),
    )


def _is_romanised(names: list[str]) -> bool:
    return all(any(part.isascii() for part in name_parts(name)) for name in names if name_parts(name))


def _match(
    name: str, position: int, theirs: list[str], pairs: dict[int, int], needed: Resemblance
) -> int | None:
    """Nearest first, so that two authors with one initial and one family name keep their order."""
    is_free = position < len(theirs) and position not in pairs.values()
    if is_free and name == theirs[position]:
        return position
    free = sorted(set(range(len(theirs))) - set(pairs.values()), key=lambda other: abs(other - position))
    return next((other for other in free if resemblance(name, theirs[other]) >= needed), None)


def _pair_changed_name(ours: list[str], theirs: list[str], pairs: dict[int, int]) -> None:
    """One author, in the right place and with the right given name, may have changed family name."""
    if len(ours) == len(theirs) == len(pairs) + 1 > 2:
        (position,) = set(range(len(ours))) - set(pairs)
        if (
            position not in pairs.values()
            and name_parts(ours[position])[:1] == name_parts(theirs[position])[:1]
        ):
            pairs[position] = position
