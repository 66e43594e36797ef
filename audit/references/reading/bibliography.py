"""Read the references of any file that can have them."""

from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.paper.search import prose_of
from holdsup.audit.references.model import Bibliography
from holdsup.audit.references.reading.gathering import Gathered
from holdsup.audit.references.reading.latex import gather_latex, read_printed
from holdsup.core.errors import DamagedFileError, HoldsupError


def read_bibliography(folder: Folder, path: Path) -> Bibliography:
    gathered = Gathered(folder, path)
    try:
        match path.suffix.lower():
            case ".tex" | ".ltx":
                return gather_latex(folder, path).bibliography()
            case ".md" | ".markdown" | ".qmd" | ".rmd" | ".ipynb" | ".docx":
                from holdsup.audit.references.reading.markdown import gather_markdown

                return gather_markdown(folder, path, prose_of(folder, path)).bibliography()
            case ".pdf":
                from holdsup.audit.references.reading.pdf import gather_pdf

                gathered = gather_pdf(folder, path)
            case ".bib" | ".bibtex":
                gathered.add_bibtex(folder.read(path))
            case ".bbl":
                gathered.printed += read_printed(folder.read(path))
            case _:
                raise DamagedFileError(
                    "references are read from .bib, .bbl, .tex, Markdown, .ipynb, .docx and .pdf files"
                )
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {folder.name_of(path)}: {error}") from error
    return gathered.bibliography(whole=True)
