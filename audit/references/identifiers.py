"""DOIs and arXiv ids."""

import re
from urllib.parse import unquote

DOI_REGISTRY = "doi.org"
_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*/\S+")
_DOI_IN_TEXT = re.compile(r"(?:doi\.org/|\bdoi\W{1,3})(10\.\d{4,9}/[^\s\]}\"]+)", re.IGNORECASE)
_ARXIV_DOI = "10.48550/arxiv."
_ARXIV_IN_TEXT = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf|html)/|\W{1,3}(?:(?:preprint|e-prints?)\W{1,3})?)|\bcorr\W+abs/)"
    r"([\dx]{4}\.[\dx]+|[a-z-]+(?:\.[a-z]{2})?/\d{7})",
    re.IGNORECASE,
)
_NEW_ARXIV = re.compile(r"(\d\d)(0[1-9]|1[0-2])\.(\d{4,5})")
_OLD_ARXIV = re.compile(r"[a-z-]+(?:\.[a-z]{2})?/(\d\d)(0[1-9]|1[0-2])\d{3}")
#: The ACL Anthology's two schemes, and IJCAI's.
_DATED_DOI = re.compile(r"10\.(?:18653|3115)/v1/(?:[a-z](\d\d)-|(\d{4})\.)|10\.24963/ijcai\.(\d{4})/")
#: Zenodo, ResearchGate, figshare, bioRxiv, SSRN and TechRxiv.
_REPOSITORY_PREFIXES = ("10.5281/", "10.13140/", "10.6084/", "10.1101/", "10.2139/", "10.36227/")
_NO_VALUE = frozenset({"", "n/a", "na", "none", "null", "-"})
#: The ACM's library numbers other publishers' papers under this prefix; such a number resolves nowhere.
_UNREGISTERED_PREFIX = "10.5555/"


def read_identifiers(doi_field: str, eprint: str, text: str) -> tuple[str, str]:
    """The DOI and the arXiv id, from their own fields or else from any text. Either may be malformed."""
    doi = unquote(re.sub(r"[\\{}\s]", "", doi_field)).lower()
    doi = re.sub(r"^(?:doi:|(?:https?://)?(?:[\w.]+\.)?doi\.[\w.]+/)+", "", doi).rstrip(".,;")
    if doi in _NO_VALUE:
        written = _DOI_IN_TEXT.search(text.replace("\\_", "_"))
        doi = _without_closing_marks(unquote(written[1]).lower()) if written else ""
    named = _ARXIV_IN_TEXT.search(f"{doi} arXiv:{eprint} {text}" if eprint else f"{doi} {text}")
    is_alias = doi.startswith(_UNREGISTERED_PREFIX) or (named and "arxiv" in doi)
    arxiv = re.sub(r"\.[a-z]{2}/", "/", named[1].lower()) if named else ""
    return "" if is_alias else doi, arxiv


def _without_closing_marks(doi: str) -> str:
    doi = doi.rstrip(".,;>*")
    return doi[:-1] if doi.endswith(")") and doi.count(")") > doi.count("(") else doi


def is_doi(doi: str) -> bool:
    return bool(_DOI.fullmatch(doi)) and "xxxx" not in doi and not doi.startswith(_ARXIV_DOI)


def is_repository_doi(doi: str) -> bool:
    """Of a copy that an author deposited, which may stand beside any venue."""
    return doi.startswith(_REPOSITORY_PREFIXES)


def doi_year(doi: str) -> int | None:
    """The year of the meeting, for the publishers that write it into their DOIs."""
    dated = _DATED_DOI.match(doi)
    year = dated and next(filter(None, dated.groups()))
    return int(year) % 100 + (1900 if int(year) % 100 > 60 else 2000) if year else None


def arxiv_date(identifier: str) -> tuple[int, int] | None:
    """The year and month that an arXiv id encodes, or None if arXiv could not have issued it."""
    if new := _NEW_ARXIV.fullmatch(identifier):
        date = (2000 + int(new[1]), int(new[2]))
        # The scheme began in April 2007, and gained a fifth digit in 2015.
        return date if date >= (2007, 4) and len(new[3]) == (5 if date[0] >= 2015 else 4) else None
    if old := _OLD_ARXIV.fullmatch(identifier):
        return int(old[1]) + (1900 if int(old[1]) > 90 else 2000), int(old[2])
    return None


def is_well_formed(identifier: str) -> bool:
    scheme, _, value = identifier.partition(":")
    return is_doi(value) if scheme == "doi" else arxiv_date(value) is not None
