"""arXiv: the one authority on its own ids."""

import re
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Work
from holdsup.audit.references.services.service import RefusedError, address_from, filed_by_identifier
from holdsup.audit.references.services.web import clean_answer, get
from holdsup.audit.references.spelling import plain

_ATOM = "{http://www.w3.org/2005/Atom}"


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
        listed = ",".join(identifier.removeprefix("arxiv:") for identifier in identifiers)
        return filed_by_identifier(
            identifiers, self._works({"id_list": listed, "max_results": len(identifiers)})
        )

    def by_title(self, title: str) -> list[Work]:
        phrase = " ".join(re.findall(r"\w+", title))
        return self._works({"search_query": f'ti:"{phrase}"', "max_results": 10})

    def _works(self, query: Mapping[str, str | int]) -> list[Work]:
        with clean_answer():
            feed = ElementTree.fromstring(get(f"{self.address}/api/query", query).content)
            if feed.tag != f"{_ATOM}feed":
                raise ValueError("a web page can be well-formed XML too")
            return [
                self._work(entry)
                for entry in feed.findall(f"{_ATOM}entry")
                if entry.find(f"{_ATOM}id") is not None
            ]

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
