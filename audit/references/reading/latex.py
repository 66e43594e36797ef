"""The citations and the bibliography of a LaTeX paper."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from holdsup.audit.folder import Folder, Source
from holdsup.audit.paper.latex.masking import HIDDEN, group_end, mask
from holdsup.audit.paper.latex.splicing import Spliced, splice
from holdsup.audit.references.fields import work_from_fields
from holdsup.audit.references.model import Citation, Entry
from holdsup.audit.references.reading.gathering import Gathered
from holdsup.audit.report import Location

_OPTIONS = r"(?:\s*(?:\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>))*\s*"
_KEYS = re.compile(rf"{_OPTIONS}\{{([^{{}}]*)\}}")
_CITE = re.compile(r"\\([a-zA-Z]*[cC]ite[a-zA-Z]*)\*?")
_NOT_A_CITATION = re.compile(r"style|text$|font|color|format|declare|^(?:def|new|set|bib)|^At", re.IGNORECASE)
_FILES = re.compile(r"\\(?:bibliography|addbibresource|addglobalbib)\s*(?:\[[^\]]*\])?\s*\{([^{}]*)\}")
_EMBEDDED = re.compile(
    r"^[^%\n]*?\\begin\{filecontents\*?\}\s*(?P<options>\[[^\]]*\])?\s*\{(?P<name>[^{}]*\.bib)\}"
    r"(?P<body>(?s:.*?))(?:\\end\{filecontents|\Z)",
    re.MULTILINE,
)
_ITEM = re.compile(r"\\bibitem\s*(?:\[(?:\{[^{}]*\}|[^\]])*+\])?[\s%]*\{(?P<key>[^{}]*)\}")
_ITEM_END = re.compile(r"\\bibitem\b|\\end\{thebibliography\}|\Z")
_BIBER_ENTRY = re.compile(r"\\entry\{(?P<key>[^{}]+)\}\{(?P<kind>\w+)\}(?P<body>.*?)\\endentry", re.DOTALL)


def gather_latex(folder: Folder, path: Path) -> Gathered:
    spliced = splice(folder, path)
    gathered = Gathered(folder, path, list(_citations(spliced.text, spliced.locate)))

    embedded: dict[str, tuple[Source, int, int]] = {}
    for source in _sources(spliced):
        gathered.printed += read_printed(source)
        if "filecontents" in source.text:
            embedded |= {
                match["name"]: (source, *match.span("body"))
                for match in _EMBEDDED.finditer(source.text)
                # LaTeX keeps a file that is already there, unless told otherwise.
                if re.search("overwrite|force", match["options"] or "")
                or not folder.has_file(path.parent / match["name"].replace("\\jobname", path.stem))
            }
    for command in _FILES.finditer(spliced.text):
        for name in filter(None, (name.strip() for name in command[1].replace(HIDDEN, "").split(","))):
            file = f"{name.removesuffix('.bib')}.bib"
            if file in embedded:
                gathered.add_bibtex(*embedded[file])
            else:
                gathered.add_file(file.replace("\\jobname", path.stem))
    compiled = path.with_suffix(".bbl")
    if not gathered.printed and (gathered.missing or not gathered.entries) and folder.has_file(compiled):
        gathered.use_compiled(list(read_printed(folder.read(compiled))))
    return gathered


def _sources(spliced: Spliced) -> list[Source]:
    """The spliced files that may hold entries. A `filecontents` environment is a long masked stretch."""
    places = re.finditer(rf"\\bibitem|{HIDDEN}{{60,}}", spliced.text)
    names = dict.fromkeys(spliced.locate(*place.span()).file for place in places)
    return [spliced.folder.read(spliced.folder.root / name) for name in names]


def _citations(text: str, locate: Callable[[int, int], Location]) -> Iterator[Citation]:
    for command in _CITE.finditer(text):
        position = command.end()
        while not _NOT_A_CITATION.search(command[1]) and (group := _KEYS.match(text, position)):
            if not re.search(r"[#\\]", group[1]):  # In a macro's definition, the keys are not known yet.
                for key in re.compile(rf"[^,\s{HIDDEN}]+").finditer(text, *group.span(1)):
                    yield Citation(key[0], locate(*key.span()))
            position = group.end()
            if not command[1].endswith("cites"):  # Only biblatex's \cites{a}{b} takes several groups.
                break


def read_printed(source: Source) -> Iterator[Entry]:
    """The items of `thebibliography`, or the entries of a .bbl that biber wrote."""
    if "\\bibitem" in source.text:
        from holdsup.audit.references.reading.printed import printed_entry

        masked = mask(source.text)[0]
        for item in _ITEM.finditer(masked.replace(HIDDEN, " ")):
            end = _ITEM_END.search(masked, item.end())
            markup = source.text[item.end() : end.start() if end else None]
            uncommented = re.sub(r"(?<!\\)%(?![0-9A-F]{2}).*", "", markup)
            yield printed_entry(item["key"].strip(), source.locate(*item.span("key")), uncommented)
    elif source.name.endswith(".bbl"):
        for entry in _BIBER_ENTRY.finditer(source.text):
            fields = _biber_fields(entry["body"])
            location = source.locate(*entry.span("key"))
            yield Entry(entry["key"], location, work_from_fields(fields), fields, entry["kind"])


def _biber_fields(body: str) -> dict[str, str]:
    def group(text: str, start: int) -> str:
        return text[start + 1 : (group_end(text, start) or start) - 1]

    body = re.sub(r"\\bibnamedelim[a-z]\s*", " ", body)
    fields = {field[1]: group(body, field.end()) for field in re.finditer(r"\\field\{(\w+)\}(?=\{)", body)}
    fields |= dict(re.findall(r"\\verb\{(\w+)\}\s*\\verb (\S+)", body))
    if names := re.search(r"\\name\{author\}\{\d+\}\{[^{}]*\}(?=\{)", body):
        people = [
            {part[1]: group(person, part.end()) for part in re.finditer(r"\b(\w+)=(?=\{)", person)}
            for person in group(body, names.end()).split("hash=")[1:]
        ]
        written = [
            " ".join(person.get(part, "") for part in ("given", "prefix", "family")) for person in people
        ]
        fields["author"] = " and ".join(written + ["others"] * ("\\true{moreauthor}" in body))
    return fields
