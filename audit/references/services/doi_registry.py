"""doi.org: the one authority on whether a DOI exists, and the way to the agency that holds its record."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from urllib.parse import quote, urlsplit

from holdsup.audit.references.identifiers import DOI_REGISTRY
from holdsup.audit.references.model import Work
from holdsup.audit.references.services.crossref import work_from_csl
from holdsup.audit.references.services.service import UnavailableError, address_from
from holdsup.audit.references.services.web import clean_answer, request

#: The `responseCode` of the handle API for a DOI that nobody registered.
_HANDLE_NOT_FOUND = 100
#: Any other redirect leads to a page of the DOI's owner, who may be anyone, and is not followed.
_AGENCIES = (".crossref.org", ".crosscite.org", ".datacite.org", ".medra.org")
_CSL = {"Accept": "application/vnd.citationstyles.csl+json"}
_REDIRECTS = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 3


class DoiRegistry:
    name = DOI_REGISTRY
    interval = 0.2
    batch_size = 1

    def __init__(self) -> None:
        self.address = address_from("HOLDSUP_DOI_URL", "https://doi.org")

    def accepts(self, identifier: str) -> bool:
        return identifier.startswith("doi:")

    def by_identifiers(self, identifiers: Sequence[str]) -> Mapping[str, list[Work]]:
        (identifier,) = identifiers
        doi = quote(identifier.removeprefix("doi:"), safe="")
        with clean_answer():
            handle = request(f"{self.address}/api/handles/{doi}", expected=(404,)).json()
            if handle["responseCode"] == _HANDLE_NOT_FOUND:
                return {identifier: []}
        # The DOI exists whether or not its agency describes it.
        with suppress(UnavailableError), clean_answer():
            url = f"{self.address}/{doi}"
            for _ in range(MOST_REDIRECTS):
                reply = request(url, headers=_CSL, expected=_REDIRECTS, follow=False)
                if reply.next_request is None:
                    work = work_from_csl(reply.json(), self.name)
                    return {identifier: [work]} if work.title else {}
                url = str(reply.next_request.url)
                if not self._is_an_agency(url):
                    break
        return {}

    def _is_an_agency(self, url: str) -> bool:
        return (urlsplit(url).hostname or "").endswith(_AGENCIES) or url.startswith(f"{self.address}/")
