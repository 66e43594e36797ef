"""Take apart a reference that is already set in a style: a `\\bibitem`, or an item of a Markdown list."""

import re

from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Entry, Work
from holdsup.audit.references.names import printed_authors
from holdsup.audit.references.spelling import plain
from holdsup.audit.report import Location

LONGEST_REFERENCE = 20_000
MOST_WORDS_IN_A_NAME = 6
_LINK = re.compile(
    r"(?:URL |Available at:? )?<?https?://\S+|\bdoi\W{1,3}10\.\S+|\b\d{4}\.\d{4,5}(?:v\d+)?", re.I
)
_YEAR = re.compile(r"(?<![\d:/–-])(?:1[6-9]|20)\d\d(?=[a-z]?\b(?![–:-]+\d))")
_DATE_AFTER_AUTHORS = re.compile(
    r"[\s,]{0,2}\((\d{4})[a-z]?(?:,[^()]*)?\)[.,:]?|(?<=[.,]) (\d{4})[a-z]?\.(?= |$)"
)
_QUOTED = re.compile(r"(?:``|[“\"])(.{8,}?)(?:''|[”\"])")
#: A full stop that ends neither an initial nor "vs.", unless a word that cannot be a family name follows.
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bvs)(?<!\bJr)\. |(?<=[?!]) (?=In |arXiv)")
_AFTER_INITIAL = re.compile(
    r"(?:(?<=, [A-Z])|(?<=\. [A-Z])|(?<=[a-z] [A-Z]))\. (?=\w[\w-]*:? (?!and |et )[a-z])"
)
_VENUE_END = re.compile(r",? \(?(?:pages|pp\.|vol\.|volume|\d+\s*[(:,]|\d+\.?$|\d{4}\b[).])|, \d|;|\. \d")


def printed_entry(key: str, location: Location, markup: str) -> Entry:
    markup = " ".join(markup.split())
    if len(markup) > LONGEST_REFERENCE:
        return Entry(key, location, Work(), {}, damage="it is too long to be one reference")
    doi, arxiv = read_identifiers("", "", markup)
    blocks = [plain(block) for block in markup.split("\\newblock")]
    authors, title, rest, is_guessed = _parts(blocks)
    dated = _DATE_AFTER_AUTHORS.search(authors)
    years = [dated[1] or dated[2]] if dated else _YEAR.findall(_LINK.sub("", rest))
    work = Work(
        _LINK.sub("", title).strip(" .,"),
        *printed_authors(authors[: dated.start()] if dated else authors.rstrip(" ,:")),
        year=int(years[-1]) if years else None,
        venue=_venue(rest),
        doi=doi,
        arxiv=arxiv,
    )
    return Entry(key, location, work, {"text": markup}, is_guessed=is_guessed)


def _parts(blocks: list[str]) -> tuple[str, str, str, bool]:
    """The authors with any date after them, the title, the rest, and whether that was a guess."""
    if len(blocks) > 2:
        return blocks[0], blocks[1], " ".join(blocks[2:]), False
    text = " ".join(blocks)
    if quoted := _QUOTED.search(text):
        return text[: quoted.start()].rstrip(), quoted[1], text[quoted.end() :], False
    if len(blocks) == 2:
        authors, after = blocks
    else:
        dated = _DATE_AFTER_AUTHORS.search(text)
        ends = [end.end() for pattern in (_SENTENCE_END, _AFTER_INITIAL) if (end := pattern.search(text))]
        cut = dated.end() if dated and dated.start() <= min(ends, default=len(text)) else min(ends, default=0)
        authors, after = text[:cut].rstrip(), text[cut:].strip()
    if not _looks_like_names(authors):
        return "", "", text, True
    title, *rest = re.split(r"(?<!\bvs)\. |(?<=[?!]) (?=In |arXiv)|, (?=\d{4}\.?$)", after, maxsplit=1)
    return authors, title, "".join(rest), True


def _looks_like_names(text: str) -> bool:
    """Some lists put the title first, and a title taken for the authors would make the work look invented."""
    names = printed_authors(_DATE_AFTER_AUTHORS.sub("", text))[0]
    return (
        bool(names) and ": " not in text and all(len(name.split()) <= MOST_WORDS_IN_A_NAME for name in names)
    )


def _venue(rest: str) -> str:
    name = re.sub(r"^[\s.,]*(?:[Ii]n:? )?(?:.*?(?:\beditors?|\([Ee]ds?\.\)),)?", "", _LINK.sub("", rest))
    name = _VENUE_END.split(name, maxsplit=1)[0].strip(" .,:()")
    return name if re.search(r"[^\W\d]{2}", name) else ""
