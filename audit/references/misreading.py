"""Tell a fault in a printed reference from a fault in our taking it apart."""

import re
from itertools import accumulate

from holdsup.audit.references.judgement import Answers, Judgement
from holdsup.audit.references.model import Work
from holdsup.audit.references.spelling import plain, title_key


def is_misread(judgement: Judgement, answers: Answers) -> bool:
    """Whether the reference does print what it is accused of getting wrong."""
    cited, record = judgement.entry.work, judgement.record
    text = plain(judgement.entry.fields["text"])
    if any(_has_its_title(text, cited, other) for other in answers.records):
        return True
    if record is None:
        return False
    is_printed = {
        "venue": title_key(record.venue) in title_key(text),
        "year": bool(re.search(rf"[ (]{record.year}[.,)]", text)),
    }
    return all(is_printed.get(fault.part) for fault in judgement.faults)


def _has_its_title(text: str, cited: Work, record: Work) -> bool:
    """The record's title stands between two marks, and we took other words for the title."""
    clauses = [title_key(clause) for clause in re.split(r"[.,;?!“”\")]|(?<=\.):", text)]
    title, marks = title_key(record.title), set(accumulate(map(len, clauses), initial=0))
    start = "".join(clauses).find(title)
    is_elsewhere = title not in ("", title_key(cited.title), title_key(cited.venue))
    return is_elsewhere and start in marks and start + len(title) in marks
