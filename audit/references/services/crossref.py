"""Crossref: what publishers deposit with their DOIs, retractions included."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from holdsup.audit.references.fields import is_marked_retracted
from holdsup.audit.references.model import Work
from holdsup.audit.references.services.service import address_from, filed_by_identifier
from holdsup.audit.references.services.web import clean_answer, request
from holdsup.audit.references.spelling import plain

_RETRACTIONS = ("retraction", "withdrawal", "removal")


class Crossref:
    name = "Crossref"
    is_broad = False
    batch_size = 20

    def __init__(self) -> None:
        self.address = address_from("HOLDSUP_CROSSREF_URL", "https://api.crossref.org")
        self.interval = 1.0
        self._mailto = os.environ.get("HOLDSUP_MAILTO", "")

    def accepts(self, identifier: str) -> bool:
        return identifier.startswith("doi:") and "," not in identifier  # A comma would end the filter.

    def by_identifiers(self, identifiers: Sequence[str]) -> Mapping[str, list[Work]]:
        works = self._works({"filter": ",".join(identifiers), "rows": len(identifiers)})
        return filed_by_identifier(identifiers, works)

    def by_title(self, title: str) -> list[Work]:
        return self._works({"query.bibliographic": title, "rows": 10})

    def _works(self, query: Mapping[str, str | int]) -> list[Work]:
        with clean_answer():
            reply = request(f"{self.address}/works", {**query, "mailto": self._mailto})
            limit = reply.headers.get("x-rate-limit-limit", "")
            period = reply.headers.get("x-rate-limit-interval", "").removesuffix("s")
            if limit.isdecimal() and period.isdecimal():
                self.interval = min(int(period) / max(1, int(limit)), 10)
            return [work_from_csl(item, self.name) for item in reply.json()["message"]["items"]]


def work_from_csl(item: Mapping[str, Any], source: str) -> Work:
    """From the CSL JSON that agencies give, or from Crossref's own form, which has lists of titles."""

    def listed(field: str) -> list[str]:
        return [item[field]] if isinstance(item.get(field), str) else item.get(field) or []

    title = plain(": ".join([*listed("title")[:1], *listed("subtitle")[:1]]))
    names = (
        f"{author.get('given', '')} {author['family']}"
        for author in item.get("author", [])
        if "family" in author
    )
    # `created` is when the DOI was deposited, which for an old paper is decades late.
    year = (item.get("issued", {}).get("date-parts") or [[]])[0]
    # A conference in a book series has the series first, and its own name last.
    venue = "preprint" if item.get("type") == "posted-content" else "".join(listed("container-title")[-1:])
    updates = [update.get("type") for update in item.get("updated-by", [])]
    return Work(
        title,
        tuple(map(plain, names)),
        year=int(year[0]) if year and year[0] else None,
        venue=plain(venue),
        doi=item["DOI"].lower(),
        abstract=plain(item.get("abstract", "").replace("><", "> <")),
        is_retracted=is_marked_retracted(title) or any(update in _RETRACTIONS for update in updates),
        source=source,
        source_id=item["DOI"],
    )
