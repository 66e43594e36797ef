"""Semantic Scholar, through its client library.

The library returns an empty result for statuses that it does not know, such as 401 and 503. So here
emptiness is an outage, and only a 404 means that there is no such paper.
"""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import semanticscholar
from semanticscholar import SemanticScholarException as errors
from tenacity import RetryError

from holdsup.audit.references.fields import is_marked_retracted
from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Work
from holdsup.audit.references.services.service import (
    RefusedError,
    UnavailableError,
    address_from,
    filed_by_identifier,
    key_from,
    timeout,
)
from holdsup.audit.references.services.web import clean_answer
from holdsup.audit.references.spelling import plain

# It warns of each unknown id, which the report says better.
logging.getLogger("semanticscholar").addHandler(logging.NullHandler())

_FIELDS = ["title", "authors", "year", "venue", "externalIds", "abstract"]
_EMPTY = "it gave an empty reply, as it does when it is down or refuses the key"


class SemanticScholar:
    name = "Semantic Scholar"
    is_broad = True
    interval = 1.0
    batch_size = 500

    def __init__(self) -> None:
        self.address = address_from("HOLDSUP_SEMANTIC_SCHOLAR_URL", "https://api.semanticscholar.org")
        # Its own retries would wait for four minutes.
        self._client = semanticscholar.SemanticScholar(
            timeout=timeout(), api_key=key_from("S2_API_KEY"), api_url=self.address, retry=False
        )

    def accepts(self, identifier: str) -> bool:
        return True

    def by_identifiers(self, identifiers: Sequence[str]) -> Mapping[str, list[Work]]:
        ids = [re.sub(r"^\w+", lambda scheme: scheme[0].upper(), identifier) for identifier in identifiers]
        with _clean_answer():
            try:
                papers = self._client.get_papers(ids, fields=_FIELDS)
            except errors.BadQueryParametersException:  # Its answer when it knows none of them.
                return {}
            if papers:
                return filed_by_identifier(identifiers, [self._work(paper.raw_data) for paper in papers])
            # It holds none of them, or it is down. Asking for one tells which.
            try:
                paper = self._client.get_paper(quote(ids[0], safe=":/"), fields=_FIELDS)
            except errors.ObjectNotFoundException:
                return {identifiers[0]: []}
            return {identifiers[0]: [self._work(paper.raw_data)]}

    def by_title(self, title: str) -> list[Work]:
        with _clean_answer():
            try:
                paper = self._client.search_paper(_query(title), fields=_FIELDS, match_title=True)
            except errors.ObjectNotFoundException:
                return []
            except IndexError as error:
                raise UnavailableError(_EMPTY, may_pass=True) from error
            return [self._work(paper.raw_data)]

    def search(self, query: str, limit: int = 10) -> list[Work]:
        """The papers most relevant to some keywords, with their abstracts. At most 100."""
        with _clean_answer():
            # Iterating over the results, and not their `items`, would fetch every page.
            papers = self._client.search_paper(_query(query), fields=_FIELDS, limit=limit).items
            if not papers:
                raise UnavailableError(f"{_EMPTY}, or when nothing matches", may_pass=True)
            return [self._work(paper.raw_data) for paper in papers]

    def _work(self, paper: Mapping[str, Any] | None) -> Work:
        if not paper:
            raise UnavailableError(_EMPTY, may_pass=True)
        ids = paper.get("externalIds") or {}
        doi, arxiv = read_identifiers(ids.get("DOI", ""), ids.get("ArXiv", ""), "")
        return Work(
            plain(paper["title"]),
            tuple(plain(author["name"]) for author in paper.get("authors") or []),
            year=paper.get("year"),
            venue=plain(paper.get("venue") or ("arXiv" if arxiv else "")),
            doi=doi,
            arxiv=arxiv,
            abstract=paper.get("abstract") or "",
            is_retracted=is_marked_retracted(paper["title"]),
            source=self.name,
            source_id=paper["paperId"],
        )


def _query(text: str) -> str:
    """The library does not escape a query, and the service finds nothing for a hyphenated word."""
    return quote(text.replace("-", " "), safe="")


@contextmanager
def _clean_answer() -> Iterator[None]:
    with clean_answer():
        try:
            yield
        except (RetryError, ConnectionRefusedError) as error:
            raise UnavailableError("it answered 429 Too Many Requests", may_pass=True) from error
        except PermissionError as error:
            raise UnavailableError("it answered 403 Forbidden; is S2_API_KEY valid?") from error
        except errors.BadQueryParametersException as error:
            raise RefusedError("it answered 400") from error
        except errors.SemanticScholarException as error:
            raise UnavailableError("it answered with an error", may_pass=True) from error
