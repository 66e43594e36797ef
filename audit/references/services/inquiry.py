"""Put a bibliography to the services: identifiers in batches first, then the titles still in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from holdsup.audit.options import Progress
from holdsup.audit.references.identifiers import is_well_formed
from holdsup.audit.references.judgement import Answers
from holdsup.audit.references.model import Entry, Work
from holdsup.audit.references.services.arxiv import Arxiv
from holdsup.audit.references.services.connection import Connection
from holdsup.audit.references.services.crossref import Crossref
from holdsup.audit.references.services.doi_registry import DoiRegistry
from holdsup.audit.references.services.openalex import OpenAlex
from holdsup.audit.references.services.semantic_scholar import SemanticScholar
from holdsup.audit.references.services.service import Catalogue, Service
from holdsup.audit.references.verdicts import judge
from holdsup.audit.report import NotChecked, Verdict


def ask_services(
    known: Mapping[Entry, Answers], today: date, progress: Progress
) -> tuple[dict[Entry, Answers], tuple[NotChecked, ...]]:
    """What is known of each entry afterwards, and the services that could not be asked."""
    # OpenAlex has a daily budget and arXiv is slow, so they get only what the others leave.
    services: list[Catalogue] = [SemanticScholar(), Crossref(), OpenAlex(), Arxiv()]
    connections = [Connection(service) for service in services if service.address != "off"]
    answers = dict(known)
    for connection in connections:
        _ask_identifiers(connection, {entry: entry.work.identifiers for entry in answers}, answers, progress)
    # No catalogue holds every DOI, so one that they all lack goes to the registry.
    registries = [Connection(registry) for registry in [DoiRegistry()] if registry.address != "off"]
    for registry in registries:
        unknown = {e: [f"doi:{e.work.doi}"] for e in answers if not answers[e].holds(f"doi:{e.work.doi}")}
        _ask_identifiers(registry, unknown, answers, progress)
    for connection in connections:
        doubtful = [
            e
            for e in answers
            if e.work.title and judge(e, answers[e], today).verdict is not Verdict.SUPPORTED
        ]
        for number, entry in enumerate(doubtful, 1):
            if not connection.outage:
                progress(f"{connection.service.name}: title {number} of {len(doubtful)}")
            answers[entry] = _with_search(
                answers[entry], connection.service, connection.by_title(entry.work.title)
            )
    # An entry without a DOI has one now, under which a retraction would be filed.
    records = {entry: judge(entry, answers[entry], today).record for entry in answers if not entry.work.doi}
    found = {entry: [f"doi:{record.doi}"] for entry, record in records.items() if record and record.doi}
    for connection in connections:
        if isinstance(connection.service, Crossref):
            _ask_identifiers(connection, found, answers, progress)
    asked: list[Connection[Service]] = [*connections, *registries]
    outages = [NotChecked(c.service.name, f"it was given up: {c.outage}") for c in asked if c.outage]
    if not connections:
        outages.append(NotChecked("references", "every service is switched off"))
    return answers, tuple(outages)


def _ask_identifiers(
    connection: Connection[Service],
    wanted: Mapping[Entry, Sequence[str]],
    answers: dict[Entry, Answers],
    progress: Progress,
) -> None:
    service = connection.service
    questions = [
        (e, i)
        for e, identifiers in wanted.items()
        for i in identifiers
        if is_well_formed(i) and service.accepts(i)
    ]
    if questions and not connection.outage:
        progress(f"{service.name}: {len(questions)} identifier{'s' * (len(questions) > 1)}")
    replies = connection.by_identifiers([identifier for _, identifier in questions])
    for entry, identifier in questions:
        before = answers[entry]
        if replies.get(identifier):
            answers[entry] = replace(before, records=(*before.records, *replies[identifier]))
        elif identifier in replies:
            answers[entry] = replace(before, unknown=(*before.unknown, (identifier, service.name)))


def _with_search(before: Answers, service: Catalogue, works: list[Work] | None) -> Answers:
    if works is None:
        return replace(before, failed=(*before.failed, service.name))
    return replace(
        before,
        records=(*before.records, *works),
        searched=(*before.searched, service.name),
        broad_searches=before.broad_searches + service.is_broad,
    )
