"""How many swapped citations are flagged, and how many untouched ones.

Each citation in turn is given another work. An unrelated work is drawn from a package whose folder has
another name, since folders of one name share a topic. A neighbouring work is drawn from the paper's own
bibliography.
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from holdsup.audit.claims.sentences import Sentence, split_sentences
from holdsup.audit.folder import Folder
from holdsup.audit.options import Lookup
from holdsup.audit.paper.search import find_papers, read_paper
from holdsup.audit.references.review import review_references
from holdsup.audit.relevance.citing_sentences import Use, find_uses
from holdsup.audit.relevance.comparison import Relevance
from holdsup.audit.relevance.embedding import load_embedder

KINDS = ("untouched", "unrelated", "neighbouring")


def read(package: Path) -> tuple[list[Sentence], list[Use]]:
    folder = Folder(package)
    path = find_papers(folder).papers()[0]
    sentences = split_sentences(read_paper(folder, path).passages)
    return sentences, list(find_uses(folder, sentences, review_references(folder, path, Lookup())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--model", help="as --relevance-model")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    embed = load_embedder(options.model, may_download=False) if options.model else None
    papers = {package: paper for package in sorted(options.packages) if (paper := read(package))[1]}
    draw, counts = random.Random(options.seed), Counter[tuple[int, str]]()
    for number, (package, (sentences, uses)) in enumerate(papers.items()):
        own = {use.work.title.casefold(): use.work for use in uses}
        far = (
            use.work for other, (_, theirs) in papers.items() if other.name != package.name for use in theirs
        )
        unrelated = [work for work in far if work.title.casefold() not in own]
        relevance = Relevance(sentences, embed)
        for use in uses:
            near = [work for work in own.values() if work.title != use.work.title] or unrelated
            counts[number % 2, "all"] += 1
            for kind, work in zip(KINDS, (use.work, draw.choice(unrelated), draw.choice(near)), strict=True):
                counts[number % 2, kind] += bool(relevance.doubt(replace(use, work=work)))
    print(f"{len(papers)} papers. The thresholds were chosen on every other one, from the first.")
    for name, halves in (("those", [0]), ("the rest", [1]), ("all", [0, 1])):
        total, *flagged = (sum(counts[half, kind] for half in halves) for kind in ("all", *KINDS))
        shares = ", ".join(f"{kind} {n} ({n / total:.1%})" for kind, n in zip(KINDS, flagged, strict=True))
        print(f"{name}: {total} citations; flagged: {shares}")


if __name__ == "__main__":
    main()
