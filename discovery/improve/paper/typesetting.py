"""Build the PDF in the sandbox, because TeX is a programming language and a model wrote part of the input."""

import re
import shutil
import tempfile
from pathlib import Path

from holdsup.core.records.confined import is_plain_file
from holdsup.core.sandbox import Job, Sandbox
from holdsup.discovery.improve.project.files import Files, write_files

ENGINE = "pdflatex"
_TEX_FILES = ("/etc/texmf", "/var/lib/texmf")
_LATEX = f"{ENGINE} -no-shell-escape -interaction=nonstopmode -halt-on-error paper.tex"


class TypesettingError(Exception):
    """Why there is no PDF."""


def typeset(paper: Files, sandbox: Sandbox) -> bytes:
    if not (engine := shutil.which(ENGINE)):
        raise TypesettingError("No PDF was built, because pdflatex is not installed.")
    programs = Path(engine).resolve().parent
    # TeX Live keeps its programs in ROOT/bin/PLATFORM.
    installation = programs.parent.parent if programs.parent.name == "bin" else programs
    with tempfile.TemporaryDirectory(prefix="holdsup-") as made:
        write_files(paper, folder := Path(made).resolve())
        job = Job(
            ("sh", "-c", f"{_LATEX} && (bibtex paper || biber paper; {_LATEX}) && {_LATEX}"),
            folder,
            readable=(installation, *map(Path, _TEX_FILES)),
            # With no date in it, the same paper gives the same PDF.
            environment={"PATH": f"{programs}:/usr/bin:/bin", "SOURCE_DATE_EPOCH": "0"},
            seconds=180,
        )
        finished = sandbox.run(job)
        if finished.succeeded and is_plain_file(folder / "paper.pdf"):
            return (folder / "paper.pdf").read_bytes()
    said = re.search(r"(?m)^! (.*)", finished.output)
    raise TypesettingError(f"No PDF was built: {said[1] if said else finished.failure}")
