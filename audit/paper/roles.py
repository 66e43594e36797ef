"""What a document presents itself as, by its name and its opening."""

import re
from enum import StrEnum
from pathlib import PurePosixPath


class Role(StrEnum):
    """Each value says why a document in that role is passed over."""

    PAPER = "it presents itself as the paper"
    SUMMARY = "it is a summary, and not the paper or final report"
    README = "a README is audited only where there is no paper"
    OTHER = "it does not present itself as the paper or final report"
    WORKING = "it is taken for a plan, notes or a review"
    KEPT = "it is in a folder of working, old or other people's work"
    TEMPLATE = "it is taken for a template"
    RENDERING = "it is taken for a rendering of a paper that was audited"
    OURS = "holdsup wrote it"


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_PAPER = _words("paper whitepaper manuscript article preprint thesis writeup main")
_SUMMARY = _words("report findings results summary")
_WORKING = _words(
    "plan plans proposal roadmap todo task idea ideas outline notes log review reviews feedback rebuttal "
    "response letter guide guidelines instructions checklist prompt spec agents claude skill changelog "
    "license licence contributing backup old"
)
#: These leave a name's kind as it is: a final report is the report, and a validation report is not.
_QUALIFIERS = _words(
    "final full draft latest revised updated submission arxiv camera ready research technical project study "
    "experiment files the my our"
)
_KEPT = _words(
    "archive archived old backup backups deprecated example examples vendor party external related "
    "literature references refs input inputs plan plans proposal notes review reviews prompts chat "
    "transcripts"
)
_ABSTRACT = re.compile(r"^[^\w\n]*abstract(?:[^\w\n]*$|\W*[:.—])", re.IGNORECASE | re.MULTILINE)
#: How far into a document its abstract may start.
OPENING = 3000
_FINAL_HEADING = re.compile(r"\s*#+ *(?:final|research|technical) report\b", re.IGNORECASE)
_TITLE = re.compile(r"^[^%\n]*\\(?!short|sub)\w*title\s*(?:\[[^\]]*\])?\s*\{([^}]*)|\A\s*# (.*)", re.I | re.M)
_STYLE_GUIDE = re.compile(r"formatting instructions|instructions for authors|author guidelines", re.I)
_PLACEHOLDER = re.compile(r"^\W*$|\b(?:title|template)\b", re.IGNORECASE)
_SAMPLE_NAME = re.compile(r"template|sample|example", re.IGNORECASE)
_RESULT = re.compile(r"\d\.\d|\d ?\\?%")
#: A template has a few lengths and version numbers. A paper that kept a template's name has more.
MOST_NUMBERS_IN_A_TEMPLATE = 10


def numbers_in(text: str) -> int:
    return len(_RESULT.findall(text))


def _telling_words(name: str) -> list[str]:
    words = re.findall(r"[a-z]{2,}", re.sub(r"write[-_ ]up", "writeup", name.lower()))
    return [word for word in words if word not in _QUALIFIERS]


def role_by_name(name: str) -> Role:
    """The last word says what kind of thing it is: a paper review is a review, and a review paper a paper."""
    path = PurePosixPath(name.lower())
    words = _telling_words(path.stem) or _telling_words(path.parent.name)  # As in paper/draft.md.
    kind = words[-1] if words else ""
    if any(_KEPT.intersection(_telling_words(folder)[-1:]) for folder in path.parent.parts):
        return Role.KEPT
    if "readme" in words:
        return Role.README
    if kind in _PAPER or words == ["report"]:
        return Role.PAPER
    # A LaTeX paper is often named for its subject, which may be tasks or agents.
    if kind in _WORKING or (path.suffix != ".tex" and _WORKING.intersection(words)):
        return Role.WORKING
    return Role.SUMMARY if _SUMMARY.intersection(words) else Role.OTHER


def role_of(name: str, text: str) -> Role:
    title = next(("".join(groups) for groups in _TITLE.findall(text)[:1]), "")
    is_sample = _SAMPLE_NAME.search(name.rpartition("/")[0]) or (
        _SAMPLE_NAME.search(name) and numbers_in(text) <= MOST_NUMBERS_IN_A_TEMPLATE
    )
    if _STYLE_GUIDE.search(title) or (is_sample and _PLACEHOLDER.search(title)):
        return Role.TEMPLATE
    if name.lower().endswith((".tex", ".ltx")):
        says_so = bool(title) or "{abstract}" in text
    else:  # A list of other people's papers has many abstracts.
        abstracts = [match.start() for match in _ABSTRACT.finditer(text)]
        says_so = (len(abstracts) == 1 and abstracts[0] < OPENING) or bool(_FINAL_HEADING.match(text))
    role = role_by_name(name)
    return Role.PAPER if says_so and role in (Role.SUMMARY, Role.OTHER) else role
