"""Put a draft, the generated tables and figures, the code and the results together as a package."""

import base64
import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from holdsup.core.sandbox import Job
from holdsup.discovery.improve.baseline import PAPER, PLOT, Baseline, Files, write_files
from holdsup.discovery.improve.bench import in_code
from holdsup.discovery.improve.bibliography import Bibliography
from holdsup.discovery.improve.driver import SECTIONS, Draft
from holdsup.discovery.improve.lab import Lab
from holdsup.discovery.improve.macros import Macros, metric_name
from holdsup.discovery.improve.method import in_words, is_component
from holdsup.discovery.improve.notebook import digest
from holdsup.discovery.improve.summary import Summary
from holdsup.discovery.improve.vetting import cited_keys, has_number
from holdsup.discovery.improve.wording import escaped, fill

MAIN = f"{PAPER}/paper.tex"
_TEX_FILES = ("/etc/texmf", "/var/lib/texmf")


def templated_draft(summary: Summary, baseline: Baseline, bibliography: Bibliography) -> Draft:
    text = fill("draft.tex", **_vocabulary(summary, baseline, bibliography))
    parts = re.split(r"(?m)^=== (\w+)\n", text)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    return {name: sections[name].strip() for name in SECTIONS}


class Press:
    def __init__(self, lab: Lab, bibliography: Bibliography) -> None:
        self._lab, self.bibliography = lab, bibliography
        #: What the user should know about figures and typesetting.
        self.notes: dict[str, None] = {}

    def assemble(self, draft: Draft, summary: Summary, evidence: Files, folder: Path) -> None:
        baseline = self._lab.baseline
        figures = self._figures(summary)
        values = _vocabulary(summary, baseline, self.bibliography)
        cites = any(map(cited_keys, draft.values()))
        paper = {**_styles(baseline), **self.bibliography.files, "numbers.tex": fill("numbers.tex", **values)}
        paper["paper.tex"] = fill("paper.tex", **values, draft=draft, figures=list(figures), cites=cites)
        encoded = {name: text.encode("utf-8", "replace") for name, text in paper.items()}
        write_files(evidence, folder)
        write_files({**encoded, **figures}, folder / PAPER)

    def typeset(self, folder: Path) -> None:
        """In the sandbox, because TeX is a programming language and a model wrote part of the input."""
        if not (engine := shutil.which("pdflatex")):
            self.notes["No PDF was built, because pdflatex is not installed."] = None
            return
        copy = self._lab.notebook.folder / "typesetting"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(folder / PAPER, copy)
        latex = "pdflatex -no-shell-escape -interaction=nonstopmode -halt-on-error paper.tex"
        script = f"{latex} && (bibtex paper || biber paper; {latex}) && {latex}"
        programs = Path(engine).resolve().parent
        # TeX Live keeps its programs in ROOT/bin/PLATFORM.
        installation = programs.parent.parent if programs.parent.name == "bin" else programs
        job = Job(
            ("sh", "-c", script),
            copy,
            readable=(installation, *map(Path, _TEX_FILES)),
            # With no date in it, the same paper gives the same PDF.
            environment={"PATH": f"{programs}:/usr/bin:/bin", "SOURCE_DATE_EPOCH": "0"},
            seconds=180,
        )
        finished = self._lab.bench.sandbox.run(job)
        if finished.succeeded:
            shutil.copyfile(copy / "paper.pdf", folder / PAPER / "paper.pdf")
        else:
            said = re.search(r"(?m)^! (.*)", finished.output)
            self.notes[f"No PDF was built: {said[1] if said else finished.failure}"] = None

    def _figures(self, summary: Summary) -> dict[str, bytes]:
        code = self._lab.baseline.code
        if PLOT not in code:
            return {}
        data = {**summary.to_json(), "not_run": []}

        def plot() -> dict[str, object]:
            files = {**in_code(code), "summary.json": json.dumps(data).encode(), "figures/.keep": b""}
            with self._lab.bench.run([PLOT, "../summary.json", "../figures"], files) as ran:
                drawn = {
                    name: base64.b64encode(image).decode() for name, image in ran.written("figures").items()
                }
                return {"failure": "" if ran.finished.succeeded else ran.finished.failure, "figures": drawn}

        plotted = self._lab.notebook.once(f"figures-{digest(code, data)}", plot)
        if plotted["failure"]:
            self.notes[f"The paper has no figures, because {PLOT} failed: {plotted['failure']}"] = None
            return {}
        images = [name for name in plotted["figures"] if name.endswith((".png", ".pdf", ".jpg"))]
        return {name: base64.b64decode(plotted["figures"][name]) for name in images}


def _styles(baseline: Baseline) -> dict[str, str]:
    """What the preamble needs, by path from the main file. The rest of the old paper stays behind."""
    home = PurePosixPath(baseline.main).parent
    paths = [path for path in map(PurePosixPath, baseline.paper) if path.is_relative_to(home)]
    return {
        str(path.relative_to(home)): baseline.paper[str(path)]
        for path in paths
        if path.suffix in (".sty", ".cls", ".bst")
        or re.search(rf"\\input\s*\{{[^}}]*\b{re.escape(path.stem)}(?:\.tex)?\}}", baseline.preamble)
    }


def _vocabulary(summary: Summary, baseline: Baseline, bibliography: Bibliography) -> Mapping[str, object]:
    style = re.search(r"\\bibliographystyle\{([^}]+)\}", baseline.paper[baseline.main])
    return {
        "summary": summary,
        "baseline": baseline,
        "bibliography": bibliography,
        "style": style[1] if style else "plain",
        "number": Macros(summary),
        "named": lambda metric: escaped(metric_name(metric)),
        "metric": escaped(metric_name(summary.metric)),
        "settings": {name: in_words(name) for name in summary.parameters if not is_component(name)},
        # A reviewer's words enter the paper here, so they may bring no number with them.
        "not_run": ["a further experiment" if has_number(topic) else topic for topic in summary.not_run],
    }
