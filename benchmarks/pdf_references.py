"""How well the references of a PDF are read, against the BibTeX that it was typeset from.

Each PDF has a .tex of the same name beside it. The entries that the .tex cites serve as the index, so every
reference should be verified, and any that is accused was misread.
"""

import argparse
from collections import Counter
from datetime import date
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.references.judgement import Answers
from holdsup.audit.references.reading.bibliography import read_bibliography
from holdsup.audit.references.verdicts import judge
from holdsup.audit.report import Verdict


def score(pdf: Path, misses: bool) -> Counter[str]:
    folder, today, counts = Folder(pdf.parent, [pdf.parent.parent]), date.today(), Counter[str]()
    source = read_bibliography(folder, pdf.with_suffix(".tex"))
    written = [entry for entry in source.entries if entry.kind]
    answers = Answers(tuple(entry.work for entry in (*written, *source.uncited)), has_index=True)
    # What is wrong in the BibTeX itself is rightly accused in the PDF too.
    faulty = [entry.work for entry in written if judge(entry, answers, today).faults]
    for entry in read_bibliography(folder, pdf).entries if written else ():
        judgement = judge(entry, answers, today)
        outcome = "faulty" if judgement.record in faulty else judgement.verdict
        counts.update(["read", outcome])
        if misses and outcome not in ("faulty", Verdict.SUPPORTED):
            print(f"  {outcome}: {judgement.reason}\n    {entry.fields.get('text')}")
    return counts + Counter(cited=len(written), papers=bool(written))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", metavar="PDF", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="list each reference that is not verified")
    options = parser.parse_args()
    total = Counter[str]()
    for pdf in options.pdfs:
        total += (counts := score(pdf, options.misses))
        print(f"{counts['cited']:4} cited {counts['read']:4} read {counts['supported']:4} verified  {pdf}")
    print(", ".join(f"{name} {count}" for name, count in total.items()))


if __name__ == "__main__":
    main()
