"""Read lists of authors, and tell whether two names are one person's."""

import re
from enum import IntEnum
from functools import lru_cache

from holdsup.audit.references.spelling import likeness, plain, words

_ET_AL = re.compile(r"[,\s]{0,3}(?:\band\s+)?(?:\bet\.?\s+al\b\.?|\bothers|\.\.\.|…)[\s.]*$", re.IGNORECASE)
_INITIALS = re.compile(r"(?:[^\W\d_a-zß-ÿ](?:\.[\s-]*|[\s-]+|$))+|[A-Z]{2,3}")
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})
_GROUP_WORDS = frozenset(
    words(
        "team group consortium collaboration committee contributors developers project inc ai research "
        "lab labs institute university foundation organization organisation society association council"
    )
)
#: A name made only of these words is a template's, not a person's.
_TEMPLATE_WORDS = frozenset(
    words(
        "author authors first second third last other another name names firstname lastname surname one "
        "two three unknown various placeholder todo tbd xxx your"
    )
)
_STOCK_NAMES = frozenset({"john doe", "jane doe"})
SAME_FAMILY_NAME = 0.85
PARTICLES = "van|von|del?|de[nr]|d[aiu]|l[ae]"


class Resemblance(IntEnum):
    NONE = 0
    #: Only the family name: a nickname, a slip, or another person.
    FAMILY = 1
    SAME = 2


def bibtex_authors(field: str) -> tuple[tuple[str, ...], bool]:
    """The names in a BibTeX author field, and whether it ends in "and others"."""
    parts = [plain(part) for part in _split_at_and(field)]
    has_more = bool(parts and _ET_AL.search(parts[-1]))
    names: list[str] = []
    for part in (_ET_AL.sub("", part) for part in parts):
        names += printed_authors(part)[0] if _is_list(part) else [_given_first(part)]
    return tuple(filter(None, names)), has_more


def _split_at_and(field: str) -> list[str]:
    parts: list[str] = []
    for piece in re.split(r"\s(?:and|AND)\s", field):
        if parts and parts[-1].count("{") > parts[-1].count("}") and field.count("{") == field.count("}"):
            parts[-1] += f" and {piece}"
        else:
            parts.append(piece)
    return parts


def _is_list(part: str) -> bool:
    """Whether commas were put between people, where BibTeX wants "and"."""
    pieces = [piece for piece in part.split(",") if set(words(piece)) - _SUFFIXES]
    return len(pieces) > 2 or ";" in part


def _given_first(name: str) -> str:
    family, *rest = (piece.strip() for piece in name.split(","))
    # DBLP tells namesakes apart by a number.
    return re.sub(r" \d{4}$", "", " ".join([*rest[-1:], family, *rest[:-1]]).strip())


def printed_authors(text: str) -> tuple[tuple[str, ...], bool]:
    """The names in "A. Quill and B. Drabek", "Quill, A., & Drabek, B." or "Quill A, Drabek B"."""
    listed = _ET_AL.sub("", text)
    names: list[str] = []
    pieces = [piece.strip() for piece in re.split(r"[,;&…]|\band\b|\.\s?\.\s?\.", listed)]
    for piece in (piece for piece in pieces if set(words(piece)) - _SUFFIXES):
        family, _, last = piece.rpartition(" ")
        initials = re.sub(rf"(?: (?:{PARTICLES})){{1,2}}$", "", piece)  # "Oost, M. van der"
        if names and _INITIALS.fullmatch(initials) and not re.match(r"\w\. ", names[-1]):
            names[-1] = f"{_spaced(initials)}{piece.removeprefix(initials)} {names[-1]}"
        elif len(names) == 1 and " " not in names[0] and listed.startswith(f"{names[0]},"):
            names[0] = f"{piece} {names[0]}"  # Some styles invert the first name only.
        elif family and _INITIALS.fullmatch(last.rstrip(".")):
            names.append(f"{_spaced(last)} {family}")
        else:
            names.append(piece.rstrip("."))
    return tuple(names), listed != text or bool(re.search(r"…|\.\s?\.\s?\.", text))


def _spaced(initials: str) -> str:
    return " ".join(f"{letter}." for letter in initials if letter.isalpha())


@lru_cache(maxsize=20_000)
def name_parts(name: str) -> tuple[str, ...]:
    parts = words(re.sub("['’]", "", name))
    return tuple(part for part in parts if part not in _SUFFIXES and not part.isdigit()) or tuple(parts)


def resemblance(first: str, second: str) -> Resemblance:
    one, other = name_parts(first), name_parts(second)
    if not one or not other:
        return Resemblance.NONE
    if "".join(one) == "".join(other) or sorted(one) == sorted(other):
        return Resemblance.SAME
    if not _share_family_name(one, other):
        return Resemblance.NONE
    return Resemblance.SAME if _given_names_fit(one[:-1], other[:-1]) else Resemblance.FAMILY


def _share_family_name(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """One of two family names may be left out, and an umlaut may be written as an e."""
    if any(len(a[-1]) > 1 and a[-1] in b[1:] for a, b in ((one, other), (other, one))):
        return True
    return likeness(one[-1], other[-1]) >= SAME_FAMILY_NAME


def _given_names_fit(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """An initial, a short form or a middle name fits."""
    pairs = ((a, b) for x, y in ((one, other), (other, one)) for a in x[:1] for b in y)
    return (
        not one
        or not other
        or any(a.startswith(b) or b.startswith(a) for a, b in pairs)
        or likeness(one[0], other[0]) >= SAME_FAMILY_NAME
    )


def is_group(name: str) -> bool:
    return not _GROUP_WORDS.isdisjoint(name_parts(name)) and name_parts(name)[1:] != ("ai",)


def is_placeholder(name: str) -> bool:
    spelled = [part for part in name_parts(name) if len(part) > 1]
    is_lone_initialled = len(spelled) == 1 and spelled[0] not in ("author", "authors") and " " in name
    is_template = bool(spelled) and _TEMPLATE_WORDS.issuperset(spelled) and not is_lone_initialled
    return is_template or " ".join(spelled) in _STOCK_NAMES
