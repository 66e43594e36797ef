"""OpenAlex: every field, with a flag for retractions."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Work
from holdsup.audit.references.names import bibtex_authors
from holdsup.audit.references.services.service import address_from, filed_by_identifier, key_header
from holdsup.audit.references.services.web import clean_answer, request
from holdsup.audit.references.spelling import plain

#: A list of works gives no more authors than this for each.
_MOST_AUTHORS = 100


class OpenAlex:
    name = "OpenAlex"
    is_broad = True
    interval = 0.2
    batch_size = 50

    def __init__(self) -> None:
        self.address = address_from("HOLDSUP_OPENALEX_URL", "https://api.openalex.org")
        self._headers = key_header("OPENALEX_API_KEY", "Authorization", "Bearer ")

    def accepts(self, identifier: str) -> bool:
        return identifier.startswith("doi:") and not re.search(
            "[,|+]", identifier
        )  # The filter's own syntax.

    def by_identifiers(self, identifiers: Sequence[str]) -> Mapping[str, list[Work]]:
        dois = "|".join(identifier.removeprefix("doi:") for identifier in identifiers)
        return filed_by_identifier(identifiers, self._works({"filter": f"doi:{dois}", "per_page": 100}))

    def by_title(self, title: str) -> list[Work]:
        # In lower case, AND, OR and NOT are words and not operators.
        return self._works({"search.title": " ".join(re.findall(r"\w+", title.lower())), "per_page": 10})

    def _works(self, query: Mapping[str, str | int]) -> list[Work]:
        with clean_answer():
            reply = request(f"{self.address}/works", query, headers=self._headers)
            return [self._work(item) for item in reply.json()["results"]]

    def _work(self, item: Mapping[str, Any]) -> Work:
        location = item.get("primary_location") or {}
        host = location.get("source") or {}
        venue = host.get("display_name") or ""
        if host.get("type") == "repository" and "rxiv" not in venue.lower():
            venue = ""  # A university's archive says nothing about where a paper appeared.
        doi, arxiv = read_identifiers(item.get("doi") or "", "", location.get("landing_page_url") or "")
        # The name as printed; `display_name` is of the profile that it was matched to, rightly or not.
        names = [
            a.get("raw_author_name") or a["author"]["display_name"] for a in item.get("authorships") or []
        ]
        positions = item.get("abstract_inverted_index") or {}
        placed = sorted((place, word) for word, places in positions.items() for place in places)
        return Work(
            plain(item.get("title") or ""),
            bibtex_authors(" and ".join(names))[0],
            has_more_authors=len(names) >= _MOST_AUTHORS,
            year=item.get("publication_year"),
            venue=venue,
            doi=doi,
            arxiv=arxiv,
            abstract=" ".join(word for _, word in placed),
            is_retracted=bool(item.get("is_retracted")),
            source=self.name,
            source_id=item["id"].rpartition("/")[2],
        )
