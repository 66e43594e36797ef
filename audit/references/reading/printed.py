"""Take apart a reference that is already set in a style: a `\\bibitem`, or an item in Markdown or a PDF."""

import re

from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Entry, Work
from holdsup.audit.references.names import PARTICLES, printed_authors
from holdsup.audit.references.spelling import plain
from holdsup.audit.report import Location

HEADINGS = "references(?: and notes| cited)?|bibliography|works cited|literature cited"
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
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\.-[a-z])(?<!\bvs)(?<!\bJr)\. |(?<=[?!]) (?=In |arXiv)")
_AFTER_INITIAL = re.compile(
    rf"(?:(?<=, [A-Z])|(?<=\. [A-Z])|(?<=[a-z] [A-Z]))\. (?=\w[\w-]*:? (?!(?:and|et|{PARTICLES}) )[a-z])"
)
_CAPITAL = r"[^\W\d_a-zß-ÿ]"
_NAME_WORD = rf"(?:(?:{PARTICLES}) ){{0,2}}{_CAPITAL}[^\s,;.:]*"
_GIVEN_FIRST = rf"(?:and )?(?:{_CAPITAL}\.[- ]?)++{_NAME_WORD}(?: {_NAME_WORD}){{0,2}}"
_FAMILY = r"(?:[^\s,;.:()]+ ){0,3}[^\s,;.:()]+"
_INVERTED = rf"{_FAMILY},(?:[ -]?{_CAPITAL}\.)++(?: (?:{PARTICLES})\b)*+"
#: The lists of authors that no full stop of their own ends.
_AUTHOR_LISTS = re.compile(
    # Quill, A., Drabek, B.: Title
    rf"[^:]*?(?:\b{_CAPITAL}|et al)\.: "
    # Quill, A. & Drabek, B. Title
    rf"|(?:(?:{_INVERTED}(?:[,;]? (?:and|&)|[,;]) )++|(?=\S+,)){_INVERTED}(?:[,;]? et al\.)?+"
    r" (?!\(?\d{4}\w?[).,])"
    # Quill A, Drabek BC. Title
    rf"|(?:{_FAMILY} [A-Z]{{1,3}}, )++(?:{_FAMILY} [A-Z]{{1,3}}|et al)\. (?!\(?\d{{4}}\w?[).,])"
    # A. Quill, B. Drabek, Title; unless what follows could be one more name
    rf"|(?:{_GIVEN_FIRST}(?:, | (?=and |et al)))++(?:et al\., )?+(?<=, )"
    rf"(?!and |& |et al|\d{{4}}\b|(?:{_NAME_WORD} |{_CAPITAL}\. ){{1,3}}{_NAME_WORD}(?:[,.]| and | et al))"
)
_TITLE_END = (
    r"(?<!\bvs)\. |(?<=[?!]) (?=[Ii]n:? [A-Z\d]|arXiv|[^.?!]*, \d+[(:])"
    r"|, (?=\d{4}[a-z]?(?:\. |\.?$)|in:? [A-Z\d]|volume \d|arXiv)"
)
_JOURNAL_AFTER_COMMA = r", (?=[A-Z\d][^,]*,? [A-Z]?\d+\b ?[(,.])"
#: Physics and chemistry print no title: "Phys. Rev. B 12, 345 (2021)".
_UNTITLED = re.compile(r"(?:(?:[A-Z][\w&]*\.?|of|and|the) ){1,6}\d+, \w+ \(\d{4}\)|in [A-Z]|arXiv")
_ACCESSED = re.compile(r"[\[(]?(?:\[online\]|(?:last )?accessed|visited on|retrieved \w+)\W.*", re.IGNORECASE)
_VENUE_END = re.compile(
    r"(?:^|,? )\(?(?:pages|pp\.|vol\.|volume)|,? \(?(?:\d+\s*[(:,]|\d+\.?$|\d{4}\b[).])|, \d|;|\. \d"
)


def printed_entry(key: str, location: Location, markup: str, *, is_typeset: bool = False) -> Entry:
    markup = " ".join(markup.split())
    if len(markup) > LONGEST_REFERENCE:
        return Entry(key, location, Work(), {}, damage="it is too long to be one reference")
    doi, arxiv = read_identifiers("", "", markup)
    blocks = [plain(block) for block in markup.split("\\newblock")]
    authors, title, rest, is_guessed = _parts(blocks)
    rest = _ACCESSED.sub("", _LINK.sub("", rest))
    dated = _DATE_AFTER_AUTHORS.search(authors)
    years = [dated[1] or dated[2]] if dated else _YEAR.findall(rest)
    work = Work(
        _LINK.sub("", title).strip(" .,"),
        *printed_authors(authors[: dated.start()] if dated else authors.rstrip(" ,:")),
        year=int(years[-1]) if years else None,
        venue=_venue(rest),
        doi=doi,
        arxiv=arxiv,
    )
    return Entry(key, location, work, {"text": markup}, is_guessed=is_guessed or is_typeset)


def _parts(blocks: list[str]) -> tuple[str, str, str, bool]:
    """The authors with any date after them, the title, the rest, and whether that was a guess."""
    if len(blocks) > 2:
        return blocks[0], blocks[1], " ".join(blocks[2:]), False
    text = " ".join(blocks)
    quoted = _QUOTED.search(text)
    if quoted and not re.search(r"\b(?!al )[a-z]+ $", text[: quoted.start()]):  # Else it is inside the title.
        return text[: quoted.start()].rstrip(), quoted[1], text[quoted.end() :], False
    authors, after = blocks if len(blocks) == 2 else _cut_after_authors(text)
    if not _looks_like_names(authors):
        return "", "", text, True
    if _UNTITLED.match(after):
        return authors, "", after, True
    has_commas = re.search(r",(?: \d{4}[a-z]?\.)?$", authors)
    title, *rest = re.split(_TITLE_END + f"|{_JOURNAL_AFTER_COMMA}" * bool(has_commas), after, maxsplit=1)
    return authors, title, "".join(rest), True


def _cut_after_authors(text: str) -> tuple[str, str]:
    ends = [end.end() for pattern in (_SENTENCE_END, _AFTER_INITIAL) if (end := pattern.search(text))]
    dated = _DATE_AFTER_AUTHORS.search(text)
    if names := _AUTHOR_LISTS.match(text):
        cut = names.end()
    else:
        cut = dated.end() if dated and dated.start() <= min(ends, default=len(text)) else min(ends, default=0)
    return text[:cut].rstrip(": "), text[cut:].strip()


def _looks_like_names(text: str) -> bool:
    """Some lists put the title first, and a title taken for the authors would make the work look invented."""
    names = printed_authors(_DATE_AFTER_AUTHORS.sub("", text))[0]
    return (
        bool(names) and ": " not in text and all(len(name.split()) <= MOST_WORDS_IN_A_NAME for name in names)
    )


def _venue(rest: str) -> str:
    name = re.sub(r"^[\s.,]*(?:[Ii]n:? )?(?:.*?(?:\beditors?|\([Ee]ds?\.\)),)?", "", rest)
    name = _VENUE_END.split(name, maxsplit=1)[0].strip(" .,:()")
    return name if re.search(r"[^\W\d]{2}", name) else ""
