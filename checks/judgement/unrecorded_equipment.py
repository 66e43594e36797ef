"""The paper names a GPU or a library version that no file of the package records.

Example: "run on an NVIDIA V100 with PyTorch 1.9", where the logs say "NVIDIA A100" and "torch==2.3.0".

A writing agent knows only what the package holds, and fills such details in from habit. The finding is a
warning where the package records other equipment only. Where it keeps its logs and records none, it is a
note.

Remedy: log the device and the versions, and copy them from there.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from holdsup.audit.case import Case
from holdsup.audit.folder import Folder, Source
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Claim, Evidence, Finding, Severity, Verdict
from holdsup.checks.wording import has_evidence, unsupported
from holdsup.core.errors import DamagedFileError

NAME = "unrecorded-equipment"
MODE = "method differs from code"
LARGEST_RECORD = 4 * 2**20
_GPU = r"(?P<gpu>[VAHP]100|H200|[AL]40S?|A[456]000|A10G|K80|(?:RTX|GTX) ?\d{4})"
_LIBRARY = r"(?:py)?(?P<library>torch|tensorflow|jax|numpy|scikit-learn|transformers)"
_STATED = re.compile(rf"\b(?:{_GPU}|{_LIBRARY} (?:version |v)?(?P<version>\d+\.\d+))\b", re.IGNORECASE)
_RECORDED = re.compile(
    rf"""\b(?:{_GPU}\b|{_LIBRARY}(?:[ _]version)?["']?(?:==|[-=:]? ?["']?v?)(?P<version>\d+\.\d+))""",
    re.IGNORECASE,
)
_RECORDS = (".log", ".out", ".txt", ".json", ".yaml", ".yml", ".toml", ".py", ".sh", ".csv", ".lock")


def check(case: Case) -> Iterator[Claim | Finding]:
    stated = [
        (sentence.text.cut(*match.span()), *_reading(match))
        for sentence in case.sentences
        for match in _STATED.finditer(sentence.text.string)
        if sentence.states_own_setup
    ]
    if not stated or not has_evidence(case):
        return
    recorded = case.folder.parsed(_recorded)
    unknown: list[Text] = []
    for text, kind, model in stated:
        if evidence := recorded.get(kind, {}).get(model):
            yield Claim(
                "setting",
                str(text),
                text.location,
                Verdict.SUPPORTED,
                f"{evidence.file} names it",
                (evidence,),
            )
        elif kind in recorded:
            found = ", ".join(f"{other} ({place.file})" for other, place in list(recorded[kind].items())[:3])
            reason = f'the text says "{text}"; the package records only {found}'
            yield Claim("setting", str(text), text.location, Verdict.CONTRADICTED, reason)
            yield Finding(NAME, Severity.WARNING, reason, text.location)
        else:
            unknown.append(text)
    if any(
        file.endswith((".log", ".out", ".txt")) or "log" in file
        for file in map(case.folder.name_of, case.folder.files)
    ):
        yield from unsupported(NAME, unknown, "no log, script or configuration records it", Severity.NOTE)


def _reading(match: re.Match[str]) -> tuple[str, str]:
    return (
        ("gpu", match["gpu"].upper().replace(" ", ""))
        if match["gpu"]
        else (match["library"].lower(), match["version"])
    )


def _recorded(folder: Folder) -> dict[str, dict[str, Evidence]]:
    found: dict[str, dict[str, Evidence]] = defaultdict(dict)
    for source in _records(folder):
        for match in _RECORDED.finditer(source.text):
            kind, model = _reading(match)
            line = source.locate(*match.span()).line
            # An agent's transcript holds the paper's own sentences.
            if model not in found.get(kind, ()) and not _is_prose(source.line(line)):
                found[kind][model] = Evidence(source.name, f"/{line}/{kind}", 1)
    return dict(found)


def _is_prose(line: str) -> bool:
    return bool(
        re.search(r"\b(?:[Ww]e|experiments|reproducibility)\b|\\[a-z]+\{", line)
    ) and not line.lstrip().startswith('"')


def _records(folder: Folder) -> Iterator[Source]:
    for path in folder.files:
        if path.suffix in _RECORDS and "review" not in path.name and path.stat().st_size <= LARGEST_RECORD:
            with suppress(DamagedFileError):
                yield folder.read(path)
