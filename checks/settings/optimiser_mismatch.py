"""The paper names an optimiser that the code does not use.

Example: "trained with Adam", where the reported run's script makes torch.optim.AdamW, which also decays
the weights.

The scripts of the reported runs come first, then all the others. Where no script makes an optimiser that
the rule knows, or a library may have made the named one, nothing is said.

Remedy: name the optimiser that was used.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.reading import Code, read_code
from holdsup.audit.code.tracing.values import only
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.settings.concepts import DEFAULT_OPTIMISERS, OPTIMISERS
from holdsup.audit.settings.reported import run_settings
from holdsup.audit.settings.sources import read_scripts

NAME = "optimiser-mismatch"
MODE = "method differs from code"
_NAMED = re.compile(rf"(?<![\w-])({'|'.join(OPTIMISERS)})(?![\w-])")
_STATES_A_SETUP = re.compile(
    r"optimi[sz]er|learning rate|\blr\b|\btrain\w* (?:\w+ ){0,4}(?:with|using)\b", re.IGNORECASE
)


def _library_may_make(code: Code, name: str) -> bool:
    """By default, or because it is asked to by name: `optim="adamw_torch"`."""
    keywords = (call.option("optim", "optimizer", "solver") for call in code.calls(code.library_calls))
    is_asked = any(each and only(each).text.lower().split("_")[0] == name.lower() for each in keywords)
    return is_asked or bool(code.calls(DEFAULT_OPTIMISERS.get(name, ())))


def check(case: Case) -> Iterator[Claim | Finding]:
    scripts = case.folder.parsed(read_scripts)
    if not any(script.optimisers for script in scripts):
        return
    settings = run_settings(case.tables, (), scripts)
    used = {setting.name: setting for setting in settings.own_optimisers or settings.other_optimisers}
    wrong: dict[str, list[Claim]] = defaultdict(list)
    for sentence in case.sentences:
        is_a_setup = _STATES_A_SETUP.search(sentence.text.string) and sentence.states_own_setup
        for match in _NAMED.finditer(sentence.text.string) if is_a_setup else ():
            text = sentence.text.cut(*match.span())
            if source := used.get(match[0]):
                reason = f"{source.place} makes it"
                yield Claim("setting", match[0], text.location, Verdict.SUPPORTED, reason, (source.evidence,))
            elif not _library_may_make(case.folder.parsed(read_code), match[0]):
                made = ", ".join(f"{name} ({setting.place})" for name, setting in used.items())
                reason = f"the text says {match[0]}; the code makes only {made}"
                wrong[match[0]].append(
                    Claim("setting", match[0], text.location, Verdict.CONTRADICTED, reason)
                )
    for first, *others in wrong.values():
        yield from (first, *others)
        places = [Related(claim.location, claim.reason) for claim in others]
        places += [Related(setting.location, f"this makes {name}") for name, setting in used.items()]
        yield Finding(NAME, Severity.WARNING, first.reason, first.location, tuple(places))
