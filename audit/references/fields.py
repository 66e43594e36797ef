"""From BibTeX's fields to a work, and back."""

import re
from collections.abc import Mapping

from holdsup.audit.references.identifiers import read_identifiers
from holdsup.audit.references.model import Entry, Work
from holdsup.audit.references.names import bibtex_authors
from holdsup.audit.references.spelling import plain, without_retraction_mark
from holdsup.audit.references.venues import read_venue

#: The fields that can give each part of a work, best first.
FIELDS_OF = {
    "title": ("title",),
    "authors": ("author",),
    "year": ("year", "date"),
    "venue": ("booktitle", "journal", "journaltitle"),
    "doi": ("doi",),
    "arxiv": ("eprint", "arxiv"),
}
_MAY_HOLD_IDENTIFIERS = ("journal", "booktitle", "volume", "url", "note", "howpublished")


def work_from_fields(fields: Mapping[str, str], source: str = "", source_id: str = "") -> Work:
    def first(part: str) -> str:
        return next((fields[name] for name in FIELDS_OF[part] if fields.get(name)), "")

    archive = fields.get("archiveprefix") or fields.get("eprinttype") or "arxiv"
    eprint = fields.get("eprint", "") if "arxiv" in archive.lower() else fields.get("arxiv", "")
    elsewhere = " ".join(fields.get(name, "") for name in _MAY_HOLD_IDENTIFIERS)
    doi, arxiv = read_identifiers(first("doi"), eprint, elsewhere)
    year = re.search(r"(?<!\d)\d{4}(?!\d)", first("year"))
    title = plain(": ".join(filter(None, (first("title"), fields.get("subtitle")))))
    return Work(
        title,
        *bibtex_authors(first("authors")),
        year=int(year[0]) if year else None,
        venue=plain(first("venue")),
        doi=doi,
        arxiv=arxiv,
        abstract=" ".join(fields.get("abstract", "").split()),
        is_retracted=bool(source) and (fields.get("retracted") == "true" or is_marked_retracted(title)),
        source=source,
        source_id=source_id,
    )


def is_marked_retracted(title: str) -> bool:
    return without_retraction_mark(title) != title


def corrected_entry(entry: Entry, record: Work) -> str:
    """The record as one line of BibTeX, under the entry's key."""
    venue = read_venue(record.venue)
    is_meeting = venue.is_conference or re.search("(?i)conference|symposium|workshop", record.venue)
    kind, venue_field = ("inproceedings", "booktitle") if is_meeting else ("article", "journal")
    fields = {
        "title": without_retraction_mark(record.title),
        "author": _author_field(record),
        venue_field: record.venue if venue.is_published else "",
        "year": str(record.year or ""),
        "doi": record.doi,
        "eprint": record.arxiv,
    }
    body = ", ".join(f"{name} = {{{_escaped(value)}}}" for name, value in fields.items() if value)
    return f"@{kind if venue.is_published else 'misc'}{{{entry.key}, {body}}}"


def corrected_field(record: Work, part: str) -> str | None:
    """The record's value, where putting it in a field's place is the whole correction. A venue's is not."""
    values = {
        "title": without_retraction_mark(record.title),
        "authors": _author_field(record),
        "year": str(record.year or ""),
        "doi": record.doi,
    }
    value = values.get(part)
    return _escaped(value) if value and not re.search(r'[{}"\\]', value) else None


def _author_field(record: Work) -> str:
    return " and ".join((*record.authors, *["others"] * record.has_more_authors))


def _escaped(value: str) -> str:
    return re.sub("([&%#])", r"\\\1", value)
