"""What programs printed, where it was kept only as a string in a JSON file, such as an agent's history."""

from collections.abc import Iterator

from holdsup.audit.results.documents import escape
from holdsup.audit.results.logs import is_transcript
from holdsup.audit.words import meaning_of

DEEPEST = 12
_STREAMS = frozenset({"stdout", "stderr", "term_out", "_term_out"})
_RUNNERS = meaning_of("executor interpreter")


def printed_in(data: object, pointer: str = "") -> Iterator[tuple[str, str]]:
    """Each with its pointer: a stream, or the message of whatever ran the code. Never a model's words."""
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in items if pointer.count("/") < DEEPEST else ():
        inner = f"{pointer}/{escape(str(key))}"
        if key in _STREAMS or (key == "content" and isinstance(data, dict) and _is_from_a_runner(data)):
            text = "".join(map(str, value)) if isinstance(value, list) else str(value)
            if not is_transcript(text):
                yield inner, text
        else:
            yield from printed_in(value, inner)


def _is_from_a_runner(message: dict[str, object]) -> bool:
    speakers = (meaning_of(str(message.get(key, ""))) - {"code"} for key in ("name", "role"))
    return any(speaker and speaker <= _RUNNERS for speaker in speakers)
