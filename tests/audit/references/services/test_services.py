import logging
import os
from pathlib import Path

import pytest

from holdsup import audit_package
from holdsup.audit.references.services.arxiv import Arxiv
from holdsup.audit.references.services.crossref import Crossref
from holdsup.audit.references.services.openalex import OpenAlex
from holdsup.audit.references.services.semantic_scholar import SemanticScholar

CLIENTS = {"semantic_scholar": SemanticScholar, "crossref": Crossref, "openalex": OpenAlex, "arxiv": Arxiv}
DOI = "10.1145/12.34"
PREPRINT = {"booktitle": None, "journal": "arXiv preprint arXiv:2102.01234"}
OTHER = {"title": "Counting Gulls by Moonlight", "authors": ["Olu Brandt"]}
each_service = pytest.mark.parametrize("service", CLIENTS)


def outcome(report):
    return report.claims[0].verdict, [(f.rule.split("-")[0], f.severity) for f in report.findings]


def cached():
    return list(Path(os.environ["XDG_CACHE_HOME"]).rglob("*.json"))


@each_service
@pytest.mark.parametrize("has_identifier", [True, False])
def test_a_hit_verifies_and_is_asked_for_once(world, online, bibtex, service, has_identifier):
    world.keep_only(service)
    world.publish(service)
    identified = PREPRINT if service == "arxiv" else {"doi": DOI}
    entry = bibtex(**identified) if has_identifier else bibtex(booktitle=None)
    assert outcome(online(entry)) == ("supported", [])
    world.requests.clear()
    assert outcome(online(entry)) == ("supported", []) and not world.requests


@each_service
def test_records_keep_the_whole_title_and_the_abstract(world, service):
    world.publish(service, title="Ledgers: Q&A at Low Tide")
    (work,) = CLIENTS[service]().by_title("Ledgers: Q&A at Low Tide")
    assert (work.title, work.year, work.abstract) == ("Ledgers: Q&A at Low Tide", 2021, "Tides leave marks.")
    assert any("low tide" in value.lower() for value in world.requests[0].query.values())


@each_service
@pytest.mark.parametrize("has_nearest_title", [True, False])
def test_one_services_miss_proves_nothing(world, online, bibtex, service, has_nearest_title):
    world.keep_only(service)
    if has_nearest_title:
        world.publish(service, **OTHER)
    report = online(bibtex())
    assert outcome(report) == ("unchecked", []) and "not found in" in report.claims[0].reason


@each_service
@pytest.mark.parametrize("failure", [400, 401, 403, 404, 429, 500, 503, "html", "timeout"])
def test_a_failure_is_bounded_reported_and_not_cached(world, online, bibtex, service, failure):
    world.keep_only(service)
    world.break_down(service, failure)
    entries = [
        bibtex(f"k{n}", title=f"Ledger {n}", doi=f"{DOI}{n}", eprint=f"2102.0123{n}") for n in range(9)
    ]
    report = online("".join(entries))
    assert {claim.verdict for claim in report.claims} == {"unchecked"} and not report.findings
    assert "not found" not in report.claims[0].reason
    assert report.not_checked[0].subject == CLIENTS[service].name
    assert len(world.requests) <= 6 and sum(world.waits) <= 10 and not cached()


def test_a_passing_failure_is_retried_after_the_time_asked_for(world, online, bibtex):
    world.keep_only("crossref")
    world.publish()
    world.failures["crossref"], world.headers = [429], {"Retry-After": "4"}
    assert outcome(online(bibtex(doi=DOI))) == ("supported", [])
    assert world.waits == [0, 4]


def test_identifiers_go_in_batches_at_the_pace_that_crossref_sets(world, online, bibtex):
    world.keep_only("crossref")
    world.headers = {"x-rate-limit-limit": "5", "x-rate-limit-interval": "1s"}
    for number in range(30):
        world.publish("crossref", doi=f"{DOI}{number}")
    report = online("".join(bibtex(f"k{number}", doi=f"{DOI}{number}") for number in range(30)))
    assert {claim.verdict for claim in report.claims} == {"supported"}
    assert world.waits == [0, 0.2]


@pytest.mark.parametrize(
    ("down", "expected"),
    [
        ([], ("unsupported", [("invented", "error")])),
        (["semantic_scholar"], ("unsupported", [("invented", "warning")])),
        (["semantic_scholar", "openalex"], ("unchecked", [])),
        (list(CLIENTS), ("unchecked", [])),
    ],
)
def test_absence_counts_only_when_several_services_answered(world, online, bibtex, down, expected):
    world.publish(**OTHER)
    for service in down:
        world.break_down(service, 503)
    assert outcome(online(bibtex())) == expected


def test_an_outage_turns_a_likely_fault_into_a_doubt(world, online, bibtex):
    world.publish("crossref", venue="Tidal Reprints", year=2024)
    world.break_down("semantic_scholar", 503)
    assert outcome(online(bibtex())) == ("unchecked", [])
    world.failures.clear()
    assert outcome(online(bibtex())) == ("contradicted", [("miscited", "warning")])


def test_software_is_not_called_invented(online, bibtex):
    assert outcome(online(bibtex(kind="misc", booktitle=None, url="https://example.org"))) == (
        "unchecked",
        [],
    )


def test_an_arxiv_id_that_arxiv_does_not_have(world, online, bibtex):
    world.publish(arxiv="2102.09999")
    report = online(bibtex(**PREPRINT))
    assert (
        outcome(report)[0] == "contradicted" and "arXiv has no paper 2102.01234" in report.findings[0].message
    )


def test_a_preprint_cited_as_published(world, online, bibtex):
    world.publish("semantic_scholar", "arxiv", venue="arXiv.org", doi="")
    assert outcome(online(bibtex())) == ("contradicted", [("miscited", "warning")])


def test_sources_that_disagree_verify_with_a_note(world, online, bibtex):
    world.publish("crossref")
    world.publish("openalex", title=OTHER["title"])
    report = online(bibtex(doi=DOI))
    assert outcome(report) == ("supported", [("unverified", "note")])
    assert "the sources disagree" in report.findings[0].message


@pytest.mark.parametrize(("service", "doi"), [("crossref", DOI), ("openalex", DOI), ("crossref", None)])
def test_a_retraction_is_found_even_if_another_service_verifies(world, online, bibtex, service, doi):
    world.publish("semantic_scholar")
    world.publish(service, retracted=True)
    assert outcome(online(bibtex(doi=doi))) == ("supported", [("retracted", "warning")])


def test_keys_are_sent_and_never_shown(world, online, bibtex, monkeypatch, caplog):
    monkeypatch.setenv("S2_API_KEY", "hush-one")
    monkeypatch.setenv("OPENALEX_API_KEY", "hush-two")
    world.break_down("openalex", 401)
    with caplog.at_level(logging.DEBUG):
        report = online(bibtex())
    sent = {request.service: request for request in world.requests}
    assert sent["semantic_scholar"].headers["x-api-key"] == "hush-one"
    assert sent["openalex"].query["api_key"] == "hush-two"
    assert "hush" not in caplog.text + repr(report) + "".join(path.read_text() for path in cached())


def test_a_locked_entry_is_not_sent(world, online, bibtex):
    world.publish()
    online(bibtex(), lock=True)
    for path in cached():
        path.write_text("damaged")
    world.requests.clear()
    assert outcome(online(bibtex())) == ("supported", []) and not world.requests
    assert outcome(online(bibtex(), ignore_lock=True)) == ("supported", []) and world.requests


def test_an_audit_asks_only_when_told_to(world, package, bibtex):
    world.publish()
    folder = package({"paper.tex": r"\cite{quill}\bibliography{r}", "r.bib": bibtex()})
    assert audit_package(folder).claims[0].verdict == "unchecked" and not world.requests
    assert audit_package(folder, online=True).claims[0].verdict == "supported"


def test_a_keyword_search_fetches_one_page(world):
    world.publish()
    assert [work.abstract for work in SemanticScholar().search("Q&A ledgers", 1)] == ["Tides leave marks."]
    assert [request.query["query"] for request in world.requests] == ["Q&A ledgers"]
