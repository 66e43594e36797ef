"""Put a draft, the generated sections, tables and figures, and the evidence together as a package."""

import base64
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from holdsup.audit.declared.entries import FILE_NAME as SOURCES
from holdsup.discovery.improve.experiments.runner import CODE
from holdsup.discovery.improve.ideas.method import in_words, is_component
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.ideas.repository import Repository
from holdsup.discovery.improve.paper.bibliography import Bibliography, key_of
from holdsup.discovery.improve.paper.draft import SECTIONS, Draft
from holdsup.discovery.improve.paper.draft_rules import cited_keys, has_number
from holdsup.discovery.improve.paper.evidence import PATCH, evidence_of
from holdsup.discovery.improve.paper.figure import seeds_figure
from holdsup.discovery.improve.paper.macros import Macros, metric_name
from holdsup.discovery.improve.paper.sources import sources_of
from holdsup.discovery.improve.project.documents import Documents
from holdsup.discovery.improve.project.files import as_text, under
from holdsup.discovery.improve.project.reading import PAPER, PLOT
from holdsup.discovery.improve.selection.study import Study
from holdsup.discovery.improve.steps import digest
from holdsup.discovery.improve.summary import Summary
from holdsup.discovery.improve.templating import escaped, fill

MAIN = f"{PAPER}/paper.tex"
MOST_LISTED, LONGEST_LISTING, LISTING_WIDTH = 6, 150, 88


class Manuscript:
    def __init__(
        self,
        study: Study,
        ideas: Sequence[Idea],
        bibliography: Bibliography,
        repository: Repository,
        author: str,
    ) -> None:
        self.study, self._ideas, self.bibliography = study, ideas, bibliography
        self._repository, self._author, self.project = repository, author, study.lab.project
        #: What the user should know about the figures and the writing.
        self.notes: dict[str, None] = {}

    @property
    def summary(self) -> Summary:
        return self.study.summary(self._author)

    def template(self, *, with_numbers: bool = True) -> Draft:
        """Without numbers, a method's description loses the sentences that have any."""
        text = fill(
            "draft.tex", **self._vocabulary(), described=(lambda t: t) if with_numbers else _without_numbers
        )
        parts = re.split(r"(?m)^=== (\w+)\n", text)
        sections = dict(zip(parts[1::2], parts[2::2], strict=True))
        return {name: sections[name].strip() for name in SECTIONS}

    def package(self, draft: Draft) -> dict[str, bytes]:
        evidence, values = evidence_of(self.study, self._repository), self._vocabulary()
        figures = self._users_figures()
        paper = {
            **_styles(self.project.documents),
            **self.bibliography.files,
            "numbers.tex": fill("numbers.tex", **values),
        }
        paper["paper.tex"] = fill(
            "paper.tex",
            **values,
            draft=draft,
            figures=list(figures),
            cites=any(map(cited_keys, draft.values())),
            listing=_listing(as_text(evidence.get(PATCH))),
        )
        encoded = {name: text.encode("utf-8", "replace") for name, text in paper.items()}
        files = under(PAPER, {**encoded, **figures, "results.png": seeds_figure(self.summary)})
        return evidence | files | {SOURCES: sources_of(files, MAIN, Macros(self.summary))}

    def _users_figures(self) -> dict[str, bytes]:
        """A project with its own command may have a `plot.py` that means something else."""
        code, lab = self.project.code, self.study.lab
        if PLOT not in code or self.project.command:
            return {}
        data = {**self.summary.to_json(), "not_run": []}

        def plot() -> dict[str, object]:
            files = {**under(CODE, code), "summary.json": json.dumps(data).encode(), "figures/.keep": b""}
            with lab.runner.run(["python", PLOT, "../summary.json", "../figures"], files) as ran:
                if not ran.finished.succeeded:  # Not remembered: the user may install what it lacks.
                    raise ChildProcessError(ran.finished.failure)
                return {
                    name: base64.b64encode(image).decode() for name, image in ran.written("figures").items()
                }

        try:
            drawn = lab.steps.once(f"plot-{digest(code, data)}", plot)
        except ChildProcessError as error:
            self.notes[f"The paper lacks the figures of {PLOT}, because {error}."] = None
            return {}
        return {
            name: base64.b64decode(drawn[name]) for name in drawn if name.endswith((".png", ".pdf", ".jpg"))
        }

    def _vocabulary(self) -> Mapping[str, object]:
        project, summary, lab = self.project, self.summary, self.study.lab
        documents, best = project.documents, self.study.best
        style = re.search(r"\\bibliographystyle\{([^}]+)\}", documents.paper.get(documents.main, ""))
        inputs = sorted({name for done in self.study.done for name in lab.data_read(done.measured)})
        return {
            "summary": summary,
            "protections": summary.protections,
            "project": project,
            "baseline_name": escaped(project.name) or f"the code of {escaped(project.folder.name)}",
            "opening": _without_numbers(documents.opening),
            "data": _few(inputs),
            "choosing": lab.choosing,
            "confirming": lab.confirming,
            "changed": list(best.work.change) if best else [],
            "bibliography": self.bibliography,
            "related": {
                idea.name: (idea, [key_of(work) for work in idea.references]) for idea in self._ideas
            },
            "chosen": best.idea.name if best else None,
            "style": style[1] if style else "plain",
            "number": Macros(summary),
            "has_number": has_number,
            "named": lambda metric: escaped(metric_name(metric)),
            "metric": escaped(metric_name(summary.metric)),
            "settings": {name: in_words(name) for name in summary.parameters if not is_component(name)},
            # A reviewer's words enter the paper here, so they may bring no number with them.
            "not_run": ["a further experiment" if has_number(topic) else topic for topic in summary.not_run],
        }


def _without_numbers(text: str) -> str:
    return " ".join(sentence for sentence in re.split(r"(?<=[.!?])\s+", text) if not has_number(sentence))


def _few(files: Sequence[str]) -> list[str]:
    """Many files are named by their folder."""
    tops = Counter(name.split("/")[0] for name in files)
    names = (name if tops[name.split("/")[0]] <= MOST_LISTED else f"{name.split('/')[0]}/" for name in files)
    return list(dict.fromkeys(names))[: 2 * MOST_LISTED]


def _listing(patch: str) -> str:
    """The patch as a verbatim block can hold it, or nothing if it is too long to print."""
    lines = [
        line.expandtabs(4) for line in patch.splitlines() if not line.startswith(("diff ", "index ", "--- "))
    ]
    pieces = [
        line[start : start + LISTING_WIDTH]
        for line in lines
        for start in range(0, len(line) or 1, LISTING_WIDTH)
    ]
    text = re.sub(r"[^ -~\n]", "?", "\n".join(pieces)).replace("\\end", "\\ end")
    return text if len(pieces) <= LONGEST_LISTING else ""


def _styles(documents: Documents) -> dict[str, str]:
    """What the preamble needs, by path from the main file. The rest of the old paper stays behind."""
    home = PurePosixPath(documents.main).parent
    paths = [path for path in map(PurePosixPath, documents.paper) if path.is_relative_to(home)]
    return {
        str(path.relative_to(home)): documents.paper[str(path)]
        for path in paths
        if path.suffix in (".sty", ".cls", ".bst")
        or re.search(rf"\\input\s*\{{[^}}]*\b{re.escape(path.stem)}(?:\.tex)?\}}", documents.preamble)
    }
