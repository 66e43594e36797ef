"""One loopback server that answers as the services do."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

import pytest

from holdsup import check_citations
from holdsup.audit.references.services import connection
from holdsup.audit.references.services.arxiv import KNOWN_ID, KNOWN_TITLE

SERVICES = ("semantic_scholar", "crossref", "openalex", "arxiv", "doi")
PAPER = {
    "title": "Detecting Irregularities in Tidal Ledgers with Sparse Probes",
    "authors": ["Ada Quill", "Jiří Drábek", "Mei-Lin van der Oost"],
    "year": 2021,
    "venue": "International Conference on Machine Learning",
    "doi": "10.1145/12.34",
    "arxiv": "2102.01234",
    "retracted": False,
}
ALWAYS_ON_ARXIV = PAPER | {"arxiv": KNOWN_ID, "title": KNOWN_TITLE}
WORD = r"\w+"
FEED = '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>'
PAGE = "<html><body><h1>Making sure that you are not a bot</h1></body></html>"


def semantic_scholar(papers, path, query, body):
    def shown(p):
        return {
            "paperId": "ab12",
            "externalIds": {"DOI": p["doi"], "ArXiv": p["arxiv"], "CorpusId": 1},
            "authors": [{"authorId": "1", "name": name} for name in p["authors"]],
            "abstract": "Tides leave marks.",
            **{field: p[field] for field in ("title", "year", "venue")},
        }

    def find(name):
        def names(p):
            return f"DOI:{p['doi']}", f"DOI:{p.get('merged_doi')}", f"ARXIV:{p['arxiv']}"

        return next((shown(p) for p in papers if name in names(p)), None)

    path = path.removeprefix("graph/v1/paper/")
    if path == "batch":
        found = [find(name) for name in json.loads(body)["ids"]]
        return (200, found) if any(found) else (400, {"error": "No valid paper ids given"})
    if path == "search" and not papers:
        return 200, {"total": 0, "offset": 0}
    if path == "search":
        return 200, {"total": 900, "offset": 0, "next": int(query["limit"]), "data": [*map(shown, papers)]}
    return (200, {"data": [shown(papers[0])]}) if papers else (404, {"error": "Title match not found"})


def crossref(papers, path, query, body):
    items = [
        {
            "DOI": p["doi"],
            "type": "proceedings-article",
            "title": [p["title"].partition(": ")[0]],
            "subtitle": p["title"].split(": ")[1:],
            "author": [dict(zip(("given", "family"), n.split(" ", 1), strict=True)) for n in p["authors"]],
            "issued": {"date-parts": [[p["year"], 7]]},
            "created": {"date-parts": [[2025, 1, 1]]},
            "container-title": [p["venue"]],
            "abstract": "<jats:p>Tides leave marks.</jats:p>",
            "updated-by": [{"type": "retraction" if p["retracted"] else "correction"}],
        }
        for p in papers
        if "filter" not in query or f"doi:{p['doi']}" in query["filter"].split(",")
    ]
    return 200, {"status": "ok", "message-type": "work-list", "message": {"items": items}}


def openalex(papers, path, query, body):
    field, _, wanted = query.get("filter", "").partition(":")
    if (field != "doi" and "search.title" not in query) or int(query["per_page"]) > 100:
        return 400, {"error": "Invalid query parameters error."}  # What it has deprecated, it may remove.
    results = [
        {
            "id": "https://openalex.org/W1",
            "doi": f"https://doi.org/{p['doi']}",
            "title": p["title"],
            "publication_year": p["year"],
            "authorships": [{"author": {"display_name": name}} for name in p["authors"]],
            "primary_location": {"source": {"display_name": p["venue"], "type": "conference"}},
            "abstract_inverted_index": {"marks.": [2], "Tides": [0], "leave": [1]},
            "is_retracted": p["retracted"],
        }
        for p in papers
        if field != "doi" or p["doi"] in wanted.split("|")
    ]
    return 200, {"meta": {"count": len(results)}, "results": results}


def arxiv(papers, path, query, body):
    entries = [
        f"<entry><id>http://arxiv.org/abs/{p['arxiv']}v2</id><title>{escape(p['title'])}</title>"
        f"<published>{p['year']}-02-01T00:00:00Z</published><summary> Tides leave\n marks.</summary>"
        + "".join(f"<author><name>{name}</name></author>" for name in p["authors"])
        + "</entry>"
        for p in (*papers, ALWAYS_ON_ARXIV)
        if p["arxiv"] in query.get("id_list", "").split(",")
        or f'ti:"{" ".join(re.findall(WORD, p["title"]))}"' in query.get("search_query", "").split(" OR ")
    ]
    return 200, FEED.format("".join(entries[: int(query["max_results"])]))


def doi(papers, path, query, body):
    """The resolver, and under agency/ the agency to which it sends a request for a record."""
    name = path.removeprefix("api/handles/").removeprefix("agency/")
    p = next((p for p in papers if p["doi"] == name), None)
    if path.startswith("api/handles/"):
        return (200, {"responseCode": 1, "values": []}) if p else (404, {"responseCode": 100, "handle": name})
    if not path.startswith("agency/"):
        return 302, p.get("landing_page", f"/doi/agency/{name}")
    return 200, {
        "DOI": name.upper(),
        "title": p["title"],
        "author": [dict(zip(("given", "family"), n.split(" ", 1), strict=True)) for n in p["authors"]],
        "issued": {"date-parts": [[str(p["year"])]]},
        "container-title": p["venue"],
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        world, url = self.server.world, urlsplit(self.path)
        _, service, path = unquote(url.path).split("/", 2)
        query, body = dict(parse_qsl(url.query)), self.rfile.read(int(self.headers["content-length"] or 0))
        world.requests.append(SimpleNamespace(service=service, path=path, query=query, headers=self.headers))
        failure = world.failures[service].pop(0) if world.failures.get(service) else None
        if failure == "timeout":
            world.over.wait()
            return
        if failure == "hang up":
            return
        if failure:
            pages = {"html": (200, PAGE), "empty feed": (200, FEED.format(""))}
            status, reply = pages.get(failure, (failure, "Resource not found."))
        else:
            status, reply = globals()[service](world.papers[service], path, query, body)
        self.send_response(status)
        if status == 302:
            self.send_header("Location", reply)
        for name, value in world.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


class World:
    """What each service holds, how its next requests fail, and what it was asked."""

    def __init__(self, monkeypatch):
        self.papers = {service: [] for service in SERVICES}
        self.failures, self.headers = {}, {}
        self.requests, self.waits = [], []
        self.over = threading.Event()
        self._monkeypatch = monkeypatch

    def publish(self, *services, **changes):
        for service in services or SERVICES:
            self.papers[service].append(PAPER | changes)

    def break_down(self, service, failure):
        self.failures[service] = [failure] * 1000
        if failure == "timeout":
            self._monkeypatch.setenv("HOLDSUP_SERVICE_TIMEOUT", "0.1")

    def keep_only(self, service):
        for other in set(SERVICES) - {service}:
            self._monkeypatch.setenv(f"HOLDSUP_{other.upper()}_URL", "off")


@pytest.fixture(autouse=True)
def world(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.world = world = World(monkeypatch)
        for service in SERVICES:
            monkeypatch.setenv(
                f"HOLDSUP_{service.upper()}_URL", f"http://127.0.0.1:{server.server_port}/{service}"
            )
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for variable in ("S2_API_KEY", "OPENALEX_API_KEY", "HOLDSUP_MAILTO"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setattr(
            connection, "time", SimpleNamespace(sleep=world.waits.append, monotonic=lambda: 0)
        )
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield world
        world.over.set()
        server.shutdown()


@pytest.fixture
def online(world, package):
    return lambda text, **options: check_citations(package({"r.bib": text}) / "r.bib", **options)
