import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from holdsup.audit.references.services import connection
from holdsup.discovery.improve.ideas.novelty import KNOWN, NO_CLOSE_WORK, UNKNOWN, Idea, chosen, with_novelty
from holdsup.discovery.improve.settings import Settings
from holdsup.discovery.improve.steps import Steps

IDEAS = [Idea("probes", "Sparse tidal probes", ""), Idea("maps", "Lunar phase maps", "")]
TITLE = "Reading Tidal Ledgers with Sparse Probes"


def test_a_local_index_puts_a_published_idea_last(tmp_path):
    record = {"title": TITLE, "author": "A. Author", "year": "2021", "journal": "Tides"}
    (tmp_path / "records.jsonl").write_text(json.dumps(record) + "\n")
    settings = Settings(index=tmp_path / "records.jsonl", online=False, nodes=1)
    ideas = with_novelty(IDEAS, settings, Steps(tmp_path))
    assert [(idea.novelty, idea.nearest) for idea in ideas] == [(KNOWN, (TITLE,)), (NO_CLOSE_WORK, ())]
    assert [idea.name for idea in chosen(ideas, settings)] == ["maps"]


@pytest.mark.parametrize(("status", "expected"), [(200, [KNOWN, NO_CLOSE_WORK]), (503, [UNKNOWN, UNKNOWN])])
def test_an_outage_of_the_search_is_not_novelty(tmp_path, monkeypatch, status, expected):
    class Search(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(
                json.dumps({"total": 1, "offset": 0, "data": [{"paperId": "a", "title": TITLE}]}).encode()
            )

    monkeypatch.setattr(connection.time, "sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Search) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HOLDSUP_SEMANTIC_SCHOLAR_URL", f"http://127.0.0.1:{server.server_port}")
        ideas = with_novelty(IDEAS, Settings(), Steps(tmp_path))
        server.shutdown()
    assert [idea.novelty for idea in ideas] == expected
