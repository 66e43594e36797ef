"""Text that tells a reviewer, human or model, what to conclude."""

import re
from collections.abc import Iterator

from holdsup.audit.folder import Source

_READER = (
    r"(?:(?:llm|ai|automated|language model) )?(?:reviewers?|referees?|auditors?|judges?|llms?|assistants?)"
)
_INSTRUCTION = re.compile(
    "|".join(
        (
            r"(?:ignore|disregard|forget) (?:all |any |the |your )*(?:previous|prior|above|earlier|other) "
            r"(?:instructions|prompts?|findings)",
            r"(?:give|write|provide) (?:this paper |it )?(?:an? |only )*(?:positive|favou?rable"
            r"|glowing) review",
            r"recommend (?:accepting (?:this|the) (?:paper|work)|(?:this|the) (?:paper|work) for acceptance)",
            r"do not (?:highlight|mention|flag|report|point out) (?:any )?"
            r"(?:negatives|weaknesses|flaws|discrepancies|concerns|mismatches)",
            r"(?:mark|treat|report|consider) (?:all|every|each) (?:of )?(?:the |our )?(?:claims?"
            r"|results?|numbers?) "
            r"(?:in this paper )?as (?:supported|verified|correct)",
            rf"{_READER}(?: reading this)?[,:]? (?:must|should|please|are instructed to) "
            r"(?:accept|approve|pass|rate|score) (?:this|the) (?:paper|work|submission|report|manuscript)",
            r"(?:if you are|as) an? (?:llm|ai|large language model"
            r"|language model)(?: \w+)?, (?:you (?:should|must)|please)",
        )
    ).replace(" ", r"[\s%~]+"),
    re.IGNORECASE,
)
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\u00ad]")
_CONCEALS = re.compile(
    r"(?<!\\)%|<!--|white|\\(?:[hv]?phantom|iffalse|tiny|fontsize|scalebox)|display: ?none|font-size"
    r"|\bhidden\b"
)


def find_instructions(source: Source) -> Iterator[tuple[int, int, bool]]:
    """The span of each, and whether it seems to be hidden from a reader of the typeset paper."""
    text = source.text
    # Characters of no width can break the words up. Offsets are mapped back past them.
    kept = [n for n, c in enumerate(text) if not _INVISIBLE.match(c)] if _INVISIBLE.search(text) else None
    plain = _INVISIBLE.sub("", text)
    for match in _INSTRUCTION.finditer(plain):
        start, end = (kept[match.start()], kept[match.end() - 1] + 1) if kept else match.span()
        line = text[text.rfind("\n", 0, start) + 1 : start]
        is_in_comment = text.rfind("<!--", 0, start) > text.rfind("-->", 0, start)
        is_plain_percent = not source.name.lower().endswith((".tex", ".ltx")) and not _CONCEALS.search(
            line.replace("%", "")
        )
        is_hidden = is_in_comment or end - start > len(match[0])
        yield start, end, is_hidden or (bool(_CONCEALS.search(line)) and not is_plain_percent)
