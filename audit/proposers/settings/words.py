"""Propose a test for each setting that the paper states in words: a switch, or the optimiser."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.code.questions.settings import calls_of
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import only
from holdsup.audit.paper.text import Text
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.settings.concepts import DEFAULT_OPTIMISERS, OPTIMISERS
from holdsup.audit.proposers.settings.runs import Bearing, Runs
from holdsup.audit.results.collection import Results
from holdsup.audit.results.documents import escape
from holdsup.audit.results.naming import is_configuration
from holdsup.audit.sources.language import spelt_call
from holdsup.audit.verifier import Firmness
from holdsup.audit.words import meaning_of

_OPTIMISER = re.compile(rf"(?<![\w-])({'|'.join(OPTIMISERS)})(?![\w-])")
_STATES_A_SETUP = re.compile(
    r"optimi[sz]er|learning rate|\blr\b|\btrain\w* (?:\w+ ){0,4}(?:with|using)\b", re.IGNORECASE
)
_STATE = r"(?P<state>enabled?|disabled?|(?:turn|switch)(?:ed)? o(?:n|ff))"
_THING = r"(?P<thing>[\w-]+(?: [\w-]+){0,2})"
_SWITCHED = (
    re.compile(rf"\b{_THING} {_STATE}\b", re.IGNORECASE),
    re.compile(rf"\b(?:we|with) {_STATE} {_THING}", re.IGNORECASE),
    re.compile(rf"\b(?:ran|runs?|trained|evaluated) (?P<state>with(?:out)?) {_THING}", re.IGNORECASE),
)
_SUPPOSED = re.compile(r"\b(?:if|when|not|never|ablat\w+|whether)\b", re.IGNORECASE)
_ON, _OFF = meaning_of("use enable enabled with do apply"), meaning_of("no disable skip")

#: The words, their test, and what the package has where it fails.
Worded = tuple[Text, Proposal, str]


def propose_optimisers(sentences: Sequence[Sentence], runs: Runs, code: Code) -> Iterator[Worded]:
    made = {(name, place.file) for name in OPTIMISERS for place in calls_of(code, name)}
    own = {(name, file) for name, file in made if runs.bearing(file) is Bearing.OWN} or made
    for sentence in sentences if made else ():
        is_a_setup = _STATES_A_SETUP.search(sentence.text.string) and sentence.states_own_setup
        for match in _OPTIMISER.finditer(sentence.text.string) if is_a_setup else ():
            files = sorted(file for name, file in own if name == match[0])[:1]
            if files or not _may_be_made_unseen(code, match[0], {name for name, _ in made}):
                files = files or sorted({file for _, file in own})
                source = spelt_call("calls", files if files[1:] else files[0], match[0])
                others = " and ".join(f"{name} ({file})" for name, file in sorted(dict(own).items()))
                instead = f"the text says {match[0]}; the code makes only {others}"
                yield sentence.text.cut(*match.span()), Proposal(source, Firmness.LIKELY), instead


def _may_be_made_unseen(code: Code, name: str, made: set[str]) -> bool:
    """By a library's default, by name as in `optim="adamw_torch"`, or by code that is handed the class."""
    keywords = (call.option("optim", "optimizer", "solver") for call in code.calls(code.library_calls))
    is_asked = any(each and only(each).text.lower().split("_")[0] == name.lower() for each in keywords)
    is_handed_over = name in code.mentioned and name not in made
    return is_asked or is_handed_over or bool(code.calls(DEFAULT_OPTIMISERS.get(name, ())))


def propose_switches(sentences: Sequence[Sentence], runs: Runs, results: Results) -> Iterator[Worded]:
    """Some reported run, or the one that the sentence names, has the switch as it says."""
    switches: dict[str, list[str]] = defaultdict(list)
    for file in sorted(results.store.readers):
        if runs.bearing(file) is Bearing.OWN and is_configuration(file):
            for run in results.store.document(file).runs[:1]:
                for pointer in _switches_in(run.data):
                    switches[pointer].append(file)
    for sentence in sentences if switches else ():
        string = sentence.text.string
        if not sentence.reports_own_work or _SUPPOSED.search(string):
            continue
        named = runs.named_in(meaning_of(string))
        for match in filter(None, (pattern.search(string) for pattern in _SWITCHED)):
            is_on = not re.search("dis|off|out", match["state"], re.IGNORECASE)
            for pointer, every in switches.items():
                words = meaning_of(pointer.rpartition("/")[2]) - _ON or meaning_of(pointer) - _ON
                files = [file for file in every if not named or runs.owner(file) in named]
                if files and words - _OFF and words - _OFF <= meaning_of(match["thing"]):
                    wanted = is_on != bool(words & _OFF)
                    read = spelt_call("read", files if files[1:] else files[0], pointer)
                    instead = (
                        f'the text says "{match[0]}"; {pointer} is {str(not wanted).lower()} in {files[0]}'
                    )
                    proposal = Proposal(f"any({read} == {wanted:d})", Firmness.LIKELY)
                    yield sentence.text.cut(*match.span()), proposal, instead
                    break


def _switches_in(data: object, pointer: str = "") -> Iterator[str]:
    if isinstance(data, bool):
        yield pointer
    elif isinstance(data, Mapping) and pointer.count("/") < 4:
        for key, child in data.items():
            yield from _switches_in(child, f"{pointer}/{escape(str(key))}")
