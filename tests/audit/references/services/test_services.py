import logging
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from holdsup import audit_package
from holdsup.audit.references.services.arxiv import Arxiv
from holdsup.audit.references.services.crossref import Crossref
from holdsup.audit.references.services.openalex import OpenAlex
from holdsup.audit.references.services.semantic_scholar import SemanticScholar
from holdsup.cli import main
from holdsup.core.errors import HoldsupError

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
@pytest.mark.parametrize("failure", [400, 401, 404, 429, 503, "html", "timeout", "hang up"])
def test_a_failure_is_bounded_reported_and_not_cached(world, online, bibtex, service, failure):
    world.keep_only(service)
    world.break_down(service, failure)
    entries = [
        bibtex(f"k{n}", title=f"Ledger {n}", doi=f"{DOI}{n}", eprint=f"2102.0123{n}") for n in range(9)
    ]
    with pytest.raises(HoldsupError, match=f"no reference could be looked up.*{CLIENTS[service].name}"):
        online("".join(entries))
    assert len(world.requests) <= 6 and sum(world.waits) <= 10 and not cached()


def test_cite_could_not_run_when_every_service_refuses(world, package, bibtex, capsys):
    for service in (*CLIENTS, "doi"):
        world.break_down(service, 401)
    assert main(["cite", str(package({"refs.bib": bibtex()}) / "refs.bib")]) == 2
    assert "no reference could be looked up" in capsys.readouterr().err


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
    assert outcome(online(bibtex())) == ("unchecked", [("miscited", "warning")])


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


@pytest.mark.parametrize("entry", [PREPRINT, {"booktitle": None, "journal": "arXiv preprint"}])
def test_an_empty_feed_from_arxiv_is_an_outage(world, online, bibtex, entry):
    world.publish("arxiv")
    world.break_down("arxiv", "empty feed")
    report = online(bibtex(**entry))
    assert outcome(report) == ("unchecked", []) and report.not_checked[0].subject == "arXiv"
    world.failures.clear()
    assert outcome(online(bibtex(**entry))) == ("supported", [])


def test_another_services_record_of_an_arxiv_id_outweighs_its_absence(world, online, bibtex):
    world.publish("semantic_scholar", venue="")
    assert outcome(online(bibtex(**PREPRINT))) == ("supported", [])


@pytest.mark.parametrize("failure", ["timeout", "hang up"])
def test_a_request_that_gets_no_reply_is_tried_again(world, online, bibtex, failure, monkeypatch):
    monkeypatch.setenv("HOLDSUP_SERVICE_TIMEOUT", "1")
    world.keep_only("crossref")
    world.publish()
    world.failures["crossref"] = [failure]
    assert outcome(online(bibtex(doi=DOI))) == ("supported", [])


def test_a_doi_that_only_its_own_agency_holds(world, online, bibtex):
    world.publish("doi", doi="10.4230/tides.7", venue="Tidal Letters")
    report = online(bibtex(doi="10.4230/Tides.7", booktitle="Tidal Letters"))
    assert outcome(report) == ("supported", []) and report.claims[0].evidence[0].file == "doi.org"


@pytest.mark.parametrize(("registry", "verdict"), [([], "supported"), ([503] * 9, "unchecked")])
def test_a_merged_record_that_shows_the_papers_other_doi(world, online, bibtex, registry, verdict):
    world.publish("semantic_scholar", doi="10.1145/56.78", merged_doi=DOI)
    world.publish("doi", venue="")
    world.failures["doi"] = registry
    assert outcome(online(bibtex(doi=DOI))) == (verdict, [])


@pytest.mark.parametrize(("age", "severity"), [(3, "error"), (0, "warning")])
def test_a_doi_that_nobody_registered(world, online, bibtex, age, severity):
    year = date.today().year - age
    world.publish(year=year)
    report = online(bibtex(doi="10.1145/56.78", year=year))
    assert outcome(report)[1] == [("miscited", severity)]
    assert "10.1145/56.78 is not a registered DOI" in report.findings[0].message


@pytest.mark.parametrize("failure", [404, "html"])
def test_a_page_in_the_registrys_place_denies_nothing(world, online, bibtex, failure):
    world.publish()
    world.break_down("doi", failure)
    assert outcome(online(bibtex(doi="10.1145/56.78"))) == ("unchecked", [])


@pytest.mark.parametrize(
    "version", [{"title": "Detecting Anomalies in Tidal Ledgers with Sparse Probes"}, {"venue": "NeurIPS"}]
)
def test_a_merged_record_may_show_another_version_and_gives_no_error(world, online, bibtex, version):
    world.publish("semantic_scholar", **version)
    assert outcome(online(bibtex())) == ("unchecked", [("miscited", "warning")])


def test_the_page_of_a_dois_owner_is_not_fetched(world, online, bibtex):
    world.publish("doi", landing_page="/publisher/page")
    assert outcome(online(bibtex(kind="misc", booktitle=None, doi=DOI))) == ("unchecked", [])
    assert "publisher" not in {request.service for request in world.requests}


def test_a_deposit_may_have_changed_since_it_was_cited(world, online, bibtex):
    world.publish("doi", doi="10.5281/zenodo.1", year=2025, venue="", title="quill/ledgers: v3.0")
    assert outcome(online(bibtex(kind="misc", booktitle=None, doi="10.5281/zenodo.1"))) == ("unchecked", [])


def test_no_client_writes_to_standard_error_or_sets_up_logging(world, package, bibtex, monkeypatch):
    for service in ("crossref", "openalex", "arxiv"):
        monkeypatch.setenv(f"HOLDSUP_{service.upper()}_URL", "off")
    world.publish()
    folder = package({"r.bib": bibtex(doi=DOI, eprint="2102.09999")})
    script = "import holdsup, logging; holdsup.check_citations('r.bib'); print(logging.root.handlers)"
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")


def test_a_fault_on_an_entrys_face_is_reported_with_every_service_down(world, online, bibtex):
    for service in CLIENTS:
        world.break_down(service, 503)
    assert outcome(online(bibtex(year=2099))) == ("contradicted", [("impossible", "error")])


def test_a_preprint_cited_as_published(world, online, bibtex):
    world.publish("semantic_scholar", "arxiv", venue="arXiv.org", doi="")
    assert outcome(online(bibtex())) == ("unchecked", [("miscited", "warning")])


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
    assert sent["openalex"].headers["authorization"] == "Bearer hush-two"
    assert "hush" not in caplog.text + repr(report) + "".join(path.read_text() for path in cached())


def test_a_locked_entry_is_not_sent_if_the_author_is_trusted(world, online, bibtex):
    world.publish()
    online(bibtex(), lock=True)
    for path in cached():
        path.write_text("damaged")
    world.requests.clear()
    assert outcome(online(bibtex(), trust_author=True)) == ("supported", []) and not world.requests
    assert outcome(online(bibtex())) == ("supported", []) and world.requests


def test_an_audit_asks_only_when_told_to(world, package, bibtex):
    world.publish()
    folder = package({"paper.tex": r"\cite{quill}\bibliography{r}", "r.bib": bibtex()})
    assert audit_package(folder).claims[0].verdict == "unchecked" and not world.requests
    assert audit_package(folder, online=True).claims[0].verdict == "supported"


def test_a_keyword_search_fetches_one_page(world):
    assert SemanticScholar().search("Q&A ledgers", 1) == []
    world.publish()
    assert [work.abstract for work in SemanticScholar().search("Q&A ledgers", 1)] == ["Tides leave marks."]
    assert [request.query["query"] for request in world.requests] == ["Q&A ledgers"] * 2
