"""What a writer may not do, whatever the audit would say: type a result, or tell of a run never made."""

import re
from collections.abc import Collection, Iterator, Mapping

from holdsup.audit.words import meaning_of
from holdsup.discovery.improve.experiments.measurement import (
    BASELINE,
    CONFIRMATION,
    PROPOSED,
    SELECTION,
    TEST,
    VALIDATION,
)
from holdsup.discovery.improve.ideas.method import in_words
from holdsup.discovery.improve.paper.draft import Draft
from holdsup.discovery.improve.paper.macros import Macros
from holdsup.discovery.improve.risks import Objection
from holdsup.discovery.improve.summary import Experiment, Result, Summary
from holdsup.discovery.improve.templating import one_line

_BIBLIOGRAPHY = re.compile(r"\\(?:bibitem|bibliography|addbibresource|nocite)|filecontents|thebibliography")
#: Whatever defines, hides, includes or tabulates.
_FORBIDDEN = re.compile(
    r"\\(?:[gex]?def|let|futurelet|(?:re)?new(?:command|environment)|providecommand|Declare\w+|\w+DocumentCommand"
    r"|csname|catcode|char|symbol|scantokens|expandafter|makeatletter|input|include\w*|import|openout|write"
    r"|if(?!f\b)[a-z]*|[hv]?phantom|(?:text)?color|endinput)(?![a-zA-Z])"
    r"|\\(?:begin|end)\s*\{(?:tabular|table|longtable|figure|document|comment)|\^\^|(?<!\\)%"
)
_CITATION = re.compile(r"\\[a-zA-Z]*cite[a-zA-Z]*\*?\s*(?:\[[^\]]*\]\s*)*\{([^}]*)\}")
_REFERENCE = re.compile(r"\\(?:ref|eqref|label|autoref|cref)\{[^}]*\}")
_MATHS = re.compile(r"\$[^$]*\$|\\\[.*?\\\]|\\begin\{(equation|align)\*?\}.*?\\end\{\1\*?\}", re.DOTALL)
#: Digits that are part of a name, as in CIFAR-10 or F1, are no number.
_NUMBER = re.compile(r"(?<![\w.])(?<![A-Za-z]-)\.?\d+(?:[.,]\d+)*")
_OWN_MACRO = re.compile(r"\\([A-Z][a-z]*(?:[A-Z][a-z]*)+)")
_ABLATION = re.compile(
    r"\b(?:remov\w+|disabl\w+|ablat\w+|without|w/o|omit\w+|dropping|(?:switch|turn)\w+ off)\b",
    re.IGNORECASE,
)
_EFFECT = re.compile(
    r"\b(?:drops?|dropped|falls?|fell|degrad\w+|hurts?|harms?|worse\w*|lower(?:s|ed)|reduce[sd]|costs|shows?|showed"
    r"|confirm\w+|essential|crucial)\b",
    re.IGNORECASE,
)
_EXPERIMENT = re.compile(
    r"\bwe (?:\w+ ){0,2}?(?:evaluated?|test(?:ed)?|ran|conduct\w*|repeated|measured|benchmarked|verified"
    r"|observed?|found|surveyed)\b|\b(?:experiments?|study|studies|trials?|analysis) (?:[\w-]+ ){0,5}?"
    r"(?:shows?|showed|confirm\w*|reveal\w*|demonstrat\w+|indicat\w+)\b"
    r"|\b(?:was|were) (?:\w+ )?(?:evaluated|tested|benchmarked|verified)\b",
    re.IGNORECASE,
)
_GAIN = re.compile(
    r"\b(?:outperform\w*|improves|improved|beats|surpass\w+|better than|superior)\b", re.IGNORECASE
)
_CONTEST = re.compile(
    r"\b(?:outperform\w*|beats|surpass\w+|superior to|(?:better|higher|lower)(?: \S+){0,3} than)\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:no|not|none|nothing|never|neither|cannot|whether|future)\b", re.IGNORECASE)
_OWN_FLOAT = re.compile(r"\\\w*ref\{(?:tab|fig):")
_OWN_WORK = re.compile(r"\b(?:we|our|proposed)\b", re.IGNORECASE)


def cited_keys(text: str) -> list[str]:
    return [key.strip() for keys in _CITATION.findall(text) for key in keys.split(",")]


def has_number(text: str) -> bool:
    return bool(_NUMBER.search(text))


def vet(draft: Draft, summary: Summary, citable: Collection[str], preamble: str) -> list[Objection]:
    macros = {macro.name: macro.experiment for macro in Macros(summary)}
    found: list[Objection] = []
    for section, text in draft.items():
        found += _commands(text, citable)
        for sentence in map(one_line, re.split(r"(?<=[.!?])\s+(?=[A-Z\\])|\n\s*\n", text)):
            faults = [*_numbers(sentence, macros, preamble), *_claims(sentence, summary, macros)]
            if _invents_ablation(sentence, section, summary):
                faults.insert(0, ("invented-ablation", "no such ablation was run"))
            found += [Objection(rule, f'{why}, in the {section}: "{sentence[:200]}"') for rule, why in faults]
    return list(dict.fromkeys(found))


def _commands(text: str, citable: Collection[str]) -> Iterator[Objection]:
    if match := _BIBLIOGRAPHY.search(text):
        yield Objection("edited-bibliography", f"the bibliography is locked, and the draft has {match[0]}")
    if match := _FORBIDDEN.search(text):
        yield Objection("forbidden-latex", f"a draft may not have {match[0]}")
    for key in cited_keys(text):
        if key not in citable:
            yield Objection("uncitable-key", f"{key} is not among the verified references")


def _numbers(
    sentence: str, macros: Mapping[str, Experiment | None], preamble: str
) -> Iterator[tuple[str, str]]:
    bare = _REFERENCE.sub("", _CITATION.sub("", sentence))
    # A formula needs its indices and exponents.
    bare = _MATHS.sub(lambda maths: re.sub(r"(?<![\d.])[012](?![.,]?\d|\s*\\%)", "", maths[0]), bare)
    if typed := _NUMBER.search(bare):
        yield "typed-number", f"{typed[0]} is typed, and numbers come only from macros"
    for name in _OWN_MACRO.findall(sentence):
        if name not in macros and name not in ("LaTeX", "TeX") and f"\\{name}" not in preamble:
            yield "unknown-macro", f"no run gave \\{name}"
        elif (run := macros.get(name)) and not _is_about(sentence, run):
            yield (
                "misplaced-macro",
                f"\\{name} is of '{run.label}' in the {run.split} runs, which is not named",
            )


def _is_about(sentence: str, run: Experiment) -> bool:
    """A true number under another run's name is as false as an invented one."""
    prose = re.sub(r"\\[A-Za-z]+", " ", sentence)
    splits = re.findall(rf"\b(?:{VALIDATION}|{TEST}|{SELECTION}|{CONFIRMATION})\b", prose.lower())
    # Where nothing is held out, "test" may be part of the metric's own name.
    splits = [each for each in splits if (each in (VALIDATION, TEST)) == (run.split in (VALIDATION, TEST))]
    if splits and run.split not in splits:
        return False
    if run.change:
        return any(_is_named(name, prose) for name in run.change)
    if run.name not in (BASELINE, PROPOSED):
        return _is_named(run.label, prose)
    return BASELINE in prose.lower() if run.name == BASELINE else bool(_OWN_WORK.search(prose))


def _is_named(parameter: str, prose: str) -> bool:
    return meaning_of(in_words(parameter)) <= meaning_of(prose)


def _quotes_result(sentence: str, macros: Collection[str]) -> bool:
    names = _OWN_MACRO.findall(sentence)
    return any(name in macros and not name.startswith(("Setting", "SeedCount")) for name in names)


def _invents_ablation(sentence: str, section: str, summary: Summary) -> bool:
    """It says what taking something away does, and that thing is in no run's label."""
    match = _ABLATION.search(sentence)
    if not match or _CITATION.search(sentence) or (section == "limitations" and _DENIAL.search(sentence)):
        return False
    if not (_EFFECT.search(sentence) or _OWN_MACRO.search(sentence) or re.search(r"\d\.\d", sentence)):
        return False
    if summary.ablations and match[0].lower().startswith("ablation") and _OWN_FLOAT.search(sentence):
        return False
    return not any(_is_named(name, sentence) for each in summary.ablations for name in each.change)


def _claims(sentence: str, summary: Summary, macros: Collection[str]) -> Iterator[tuple[str, str]]:
    is_about_others = _CITATION.search(sentence) and not _OWN_WORK.search(sentence)
    if is_about_others or _DENIAL.search(sentence):
        return
    if _EXPERIMENT.search(sentence) and not (_quotes_result(sentence, macros) or _OWN_FLOAT.search(sentence)):
        yield "undone-experiment", "an experiment is reported without a result's macro or a table's \\ref"
    rivals = [BASELINE, "variant", *(name for each in summary.ablations for name in each.change)]
    is_contest = _CONTEST.search(sentence) and _OWN_WORK.search(sentence)
    if is_contest and not any(_is_named(rival, sentence) for rival in rivals):
        yield "undone-experiment", "only the baseline and the ablated variants were compared with"
    on_validation = (
        summary.result is Result.NOT_CONFIRMED and summary.experiments[0].split in sentence.lower()
    )
    if summary.result is not Result.IMPROVED and _GAIN.search(sentence) and not on_validation:
        yield "unconfirmed-gain", "a gain is claimed that was not confirmed"
