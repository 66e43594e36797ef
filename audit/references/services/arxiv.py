"""arXiv: the one authority on its own ids.

In trouble it answers with an empty feed, just as it does when nothing matches. So every query also asks for
a paper that is known to be there, and a feed without it is a failure.
"""

import re
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Work
from holdsup.audit.references.services.service import (
    RefusedError,
    UnavailableError,
    address_from,
    filed_by_identifier,
)
from holdsup.audit.references.services.web import clean_answer, request
from holdsup.audit.references.spelling import plain, title_key

_ATOM = "{http://www.w3.org/2005/Atom}"
#: The example in the API's manual.
KNOWN_ID = "hep-ex/0307015"
KNOWN_TITLE = "Multi-Electron Production at High Transverse Momenta in ep Collisions at HERA"
MOST_HITS = 10


class Arxiv:
    name = "arXiv"
    is_broad = False
    interval = 3.0
    batch_size = 50

    def __init__(self) -> None:
        self.address = address_from("HOLDSUP_ARXIV_URL", "https://export.arxiv.org")

    def accepts(self, identifier: str) -> bool:
        return identifier.startswith("arxiv:")

    def by_identifiers(self, identifiers: Sequence[str]) -> Mapping[str, list[Work]]:
        ids = dict.fromkeys([*(identifier.removeprefix("arxiv:") for identifier in identifiers), KNOWN_ID])
        return filed_by_identifier(identifiers, self._works({"id_list": ",".join(ids)}, len(ids)))

    def by_title(self, title: str) -> list[Work]:
        phrases = (" ".join(re.findall(r"\w+", each)) for each in (title, KNOWN_TITLE))
        works = self._works({"search_query": " OR ".join(f'ti:"{phrase}"' for phrase in phrases)}, MOST_HITS)
        return [work for work in works if work.arxiv != KNOWN_ID or title_key(title) == title_key(work.title)]

    def _works(self, query: Mapping[str, str], most: int) -> list[Work]:
        with clean_answer():
            reply = request(f"{self.address}/api/query", {**query, "max_results": most})
            feed = ElementTree.fromstring(reply.content)
            if feed.tag != f"{_ATOM}feed":
                raise ValueError("a web page can be well-formed XML too")
            works = [self._work(entry) for entry in feed.findall(f"{_ATOM}entry[{_ATOM}id]")]
        if len(works) < most and all(work.arxiv != KNOWN_ID for work in works):
            raise UnavailableError("it left out a paper that it is known to hold", may_pass=True)
        return works

    def _work(self, entry: ElementTree.Element) -> Work:
        def text(tag: str) -> str:
            return " ".join(entry.findtext(f"{_ATOM}{tag}", "").split())

        if "/api/errors" in text("id"):
            raise RefusedError("it rejected the query")
        doi, arxiv = read_identifiers(
            entry.findtext("{http://arxiv.org/schemas/atom}doi", ""), "", text("id")
        )
        return Work(
            plain(text("title")),
            tuple(plain(name.text or "") for name in entry.findall(f"{_ATOM}author/{_ATOM}name")),
            year=int(text("published")[:4]),
            venue="arXiv",
            doi=doi,
            arxiv=arxiv,
            abstract=text("summary"),
            source=self.name,
            source_id=arxiv,
        )
