"""What is wrong with an entry on its face, with no source to ask."""

from collections.abc import Iterator
from datetime import date

from holdsup.audit.references.identifiers import arxiv_date, doi_year, is_doi, is_repository_doi
from holdsup.audit.references.judgement import Fault, Trouble
from holdsup.audit.references.model import Work
from holdsup.audit.references.names import is_placeholder
from holdsup.audit.references.venues import read_venue

#: Few papers are posted to arXiv more years than this after they were published.
LONGEST_DELAY = 3


def flaws(cited: Work, today: date) -> Iterator[Fault]:
    if placeholder := next(filter(is_placeholder, cited.authors), None):
        # A web page may truly be by "Various" or "Unknown".
        yield _flaw("authors", f'"{placeholder}" is a placeholder, not an author', is_sure=bool(cited.venue))
    elif "arxiv" in cited.venue.lower() and any(
        name.lower().startswith("anonymous") for name in cited.authors
    ):
        yield _flaw("authors", "its author is anonymous, which arXiv does not allow")
    # An accepted paper is cited under the coming year.
    if cited.year and cited.year > today.year + 1:
        yield _flaw("year", f"its year, {cited.year}, is in the future")
    if cited.doi:
        yield from _doi_flaws(cited)
    if cited.arxiv:
        yield from _arxiv_flaws(cited, today)


def _doi_flaws(cited: Work) -> Iterator[Fault]:
    issued = doi_year(cited.doi)
    if not is_doi(cited.doi):
        yield _flaw("doi", f'"{cited.doi}" is not a DOI, which reads 10.NNNN/suffix', is_sure=False)
    elif read_venue(cited.venue).issues(cited.doi) is False and not is_repository_doi(cited.doi):
        yield _flaw("doi", f'"{cited.venue}" issues no DOI like {cited.doi}')
    elif issued and cited.year and not issued - 1 <= cited.year <= issued:
        message = f"its DOI {cited.doi} dates from {issued}, but it is cited as of {cited.year}"
        yield _flaw("year", message, is_sure=abs(cited.year - issued) > 1)


def _arxiv_flaws(cited: Work, today: date) -> Iterator[Fault]:
    posted = arxiv_date(cited.arxiv)
    if posted is None:
        yield _flaw("arxiv", f"arXiv has never issued an id of the form {cited.arxiv}")
        return
    year, month = posted
    message = f"its arXiv id {cited.arxiv} dates from {year}-{month:02}"
    # What is submitted in the last days of December gets an id of January.
    years_late = year - (month == 1) - (cited.year or year)
    if posted > (today.year, today.month + 1):
        yield _flaw("arxiv", f"{message}, which is in the future")
    elif years_late > read_venue(cited.venue).is_published:  # A paper may be posted after it is published.
        is_sure = years_late > (LONGEST_DELAY if read_venue(cited.venue).is_published else 1)
        message = f"{message}, but it is cited as of {cited.year}"
        yield Fault(Trouble.IMPOSSIBLE, "year", message, is_sure, is_slight=years_late == 1)


def _flaw(part: str, message: str, *, is_sure: bool = True) -> Fault:
    return Fault(Trouble.IMPOSSIBLE, part, message, is_sure)
