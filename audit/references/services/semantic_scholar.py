"""Semantic Scholar: every field.

Its client library is not used. That one returns an empty result for statuses such as 401 and 503, which
reads as "no such paper", and it sets up logging for the whole program.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from holdsup.audit.references.fields import is_marked_retracted
from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Work
from holdsup.audit.references.services.service import RefusedError, address_from, key_header
from holdsup.audit.references.services.web import clean_answer, request
from holdsup.audit.references.spelling import plain

_FIELDS = "title,authors,year,venue,externalIds,abstract"
#: Its two ways to say that it has nothing, which come with the status of a failure.
_NOTHING = ("No valid paper ids given", "Title match not found")


class SemanticScholar:
    name = "Semantic Scholar"
    is_broad = True
    interval = 1.0
    batch_size = 500

    def __init__(self) -> None:
        self.address = address_from("HOLDSUP_SEMANTIC_SCHOLAR_URL", "https://api.semanticscholar.org")
        self._headers = key_header("S2_API_KEY", "x-api-key")

    def accepts(self, identifier: str) -> bool:
        return True

    def by_identifiers(self, identifiers: Sequence[str]) -> Mapping[str, list[Work]]:
        ids = [re.sub(r"^\w+", lambda scheme: scheme[0].upper(), identifier) for identifier in identifiers]
        with clean_answer():
            papers = self._ask("batch", body={"ids": ids}) or [None] * len(ids)
            # By position: a record merged from several versions shows only one of their DOIs.
            pairs = zip(identifiers, papers, strict=True)
            return {identifier: [self._work(paper)] if paper else [] for identifier, paper in pairs}

    def by_title(self, title: str) -> list[Work]:
        return self._search("search/match", title)

    def search(self, query: str, limit: int = 10) -> list[Work]:
        """The papers most relevant to some keywords, with their abstracts. At most 100."""
        return self._search("search", query, limit=limit)

    def _search(self, path: str, query: str, **more: int) -> list[Work]:
        with clean_answer():
            found = self._ask(path, query=query.replace("-", " "), **more)  # A hyphenated word finds nothing.
            is_empty = found is None or found.get("total") == 0
            return [] if is_empty else [self._work(paper) for paper in found["data"]]

    def _ask(self, path: str, body: object = None, **query: str | int) -> Any:
        url, query["fields"] = f"{self.address}/graph/v1/paper/{path}", _FIELDS
        # After a redirect, the key would go to whoever is there.
        reply = request(url, query, headers=self._headers, body=body, expected=(400, 404), follow=False)
        if reply.is_success:
            return reply.json()
        if any(words in reply.text for words in _NOTHING):
            return None
        raise RefusedError(f"it answered {reply.status_code}")

    def _work(self, paper: Mapping[str, Any]) -> Work:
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
