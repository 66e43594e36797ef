"""Read Quarto and R Markdown: Markdown in which code fills in some of the text."""

import re
from dataclasses import replace
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.markdown.reader import read_markdown_text
from holdsup.audit.paper.text import REFERENCE
from holdsup.audit.report import NotChecked

_COMPUTED = re.compile(r"(?<!`)`(?:r|\{(?:r|python|julia)\}) [^`\n]+`")
_INCLUDE = re.compile(r"\{\{< *(?:include|embed) +([^\s>]+)|\bchild *[=:] *[\"']([^\"'\n]+)")
_CROSS_REFERENCE = re.compile(r"(?<!\w)@(?:fig|tbl|sec|eq|lst|thm)-[\w-]+|\\@ref\([\w:-]+\)")
_LAYOUT = re.compile(
    r"^:::.*|\{\{<[^<>\n]*>\}\}|(?<!`)\{(?:[#.-]|[\w-]+=)[^{}\n]*\}(?=[ \t]*$)", re.MULTILINE
)


def read_quarto(folder: Folder, path: Path) -> Paper:
    saved = folder.read(path)
    text = _LAYOUT.sub(lambda match: " " * len(match[0]), saved.text)
    for pattern in (_COMPUTED, _CROSS_REFERENCE):
        text = pattern.sub(lambda match: REFERENCE.ljust(len(match[0])), text)
    paper = read_markdown_text(folder, replace(saved, text=text))
    skipped = [
        NotChecked(match[1] or match[2], "an included document is not followed; name it with --paper")
        for match in _INCLUDE.finditer(saved.text)
    ]
    if _COMPUTED.search(saved.text) or "```{" in saved.text:
        reason = "what its code prints is not in the source; audit the rendered paper for that"
        skipped.append(NotChecked(saved.name, reason))
    # Chunks number their own tables and figures.
    return replace(paper, labels=None, sources=(saved,), not_checked=(*paper.not_checked, *skipped))
