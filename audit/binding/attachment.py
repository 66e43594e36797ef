"""The stretches of a sentence that grammar ties to a number."""

import re
from collections.abc import Sequence

from holdsup.audit.claims.mentions import Mention, Role
from holdsup.audit.vocabulary import AGAINST

Span = tuple[int, int]
#: In characters: how far after and before a number its words may reach.
REACH_AFTER, REACH_BEFORE = 70, 45

_AGAINST = re.compile(rf"\b(?:{AGAINST}|unlike|as well as|like)\s", re.IGNORECASE)
_PHRASE_END = re.compile(
    rf"[,;:()—]|\b(?:{AGAINST}|while|whereas|but|which|to(?= ?\d)|with only|indicating|when)(?!\w)"
)
_LIST_OF = re.compile(r"((?:[\w-]+ )?[\w-]+) of (?:[\d.]+%?(?:, |,? and ))*$")
_LIST_JOINT = re.compile(r", |,? and ")
_LISTED_NAME = r"([^\s,]+(?: (?!and )[^\s,]+)??)"
_JOINT = re.compile(r"\b(?:and|or|with)\b")
_CLAUSE_END = re.compile(r"[,;—]|\b(?:while|whereas|but)\b")
_LINK = re.compile(
    r"(?:\(|\bof|['’]s?|[:=]|\b(?:is|was|at|achiev\w+|reach\w+|obtain\w*|attain\w*|yield\w*|scor\w+"
    r"|has|had|(?:ris|rose|drop|f[ae]ll|improv|increas|decreas)\w* to))\s*(?:only |just |an? )?$"
)
_NAME_START = re.compile(
    r".*(?:[,;:)—]|\b(?:and|or|while|whereas|but|with|that|than|over|to|vs\.?|versus|from)\s)"
)


def reference_spans(string: str) -> list[Span]:
    """What the sentence compares against: "the baseline" in "better than the baseline"."""
    return [(match.end(), _end_of(_PHRASE_END, string, match.end())) for match in _AGAINST.finditer(string)]


def end_of_clause(mention: Mention) -> int:
    return _end_of(_CLAUSE_END, mention.sentence.text.string, mention.stop)


def attached_spans(
    mention: Mention, mentions: Sequence[Mention], references: Sequence[Span], *, opens_a_contrast: bool
) -> list[Span]:
    """The phrase after the number, and the name before it if a word such as "of" or "is" links the two."""
    string, start = mention.sentence.text.string, mention.number.start
    if "respectively" in string:
        return [*_name_of_list(mention), *_respective_name(mention, mentions)]
    others = [other for other in mentions if other is not mention and _competes_for_words(other, mention)]
    later = min((m.number.start for m in others if m.number.start > start), default=len(string))
    earlier = max((m.stop for m in others if m.number.start < start), default=0)
    spans = [_phrase_after(mention, later), *_name_of_list(mention)]
    if link := _LINK.search(string, earlier, start):
        is_reference = any(a <= link.start() <= b + 1 for a, b in references)
        is_owned = (
            link[0].strip() in ("(", "'s", "’s") and not opens_a_contrast and mention.role is Role.LEVEL
        )
        if not is_reference or is_owned:
            opening = _NAME_START.match(string, earlier, link.start())
            spans.append(
                (max(opening.end() if opening else earlier, link.start() - REACH_BEFORE), link.start())
            )
    return spans


def _name_of_list(mention: Mention) -> list[Span]:
    """In "losses of 1.2, 1.4 and 0.9", each number is a loss."""
    start = mention.number.start
    match = _LIST_OF.search(mention.sentence.text.string, max(0, start - 2 * REACH_AFTER), start)
    return [match.span(1)] if match else []


def _respective_name(mention: Mention, mentions: Sequence[Mention]) -> list[Span]:
    """In "A and B score 1 and 2, respectively" or "1 and 2 on A and B", the name in the number's place."""
    string, lists = mention.sentence.text.string, list[list[Mention]]()
    for item in mentions:
        if lists and _LIST_JOINT.fullmatch(string, lists[-1][-1].stop, item.number.start):
            lists[-1].append(item)
        else:
            lists.append([item])
    numbers = next(items for items in lists if mention in items)
    if len(numbers) < 2 or sum(len(items) > 1 for items in lists) > 1:
        return []
    names = ", ".join([_LISTED_NAME] * (len(numbers) - 1)) + f",? and {_LISTED_NAME}"
    after = re.compile(rf"[^,]{{0,20}}? (?:for|on|in|at|with) (?:the )?{names}(?: \w+)?,? respectively")
    found = after.match(string, numbers[-1].stop) or re.compile(rf"{names} \w+ $").match(
        string, 0, numbers[0].number.start
    )
    return [found.span(1 + numbers.index(mention))] if found else []


def _competes_for_words(other: Mention, mention: Mention) -> bool:
    is_alike = other.number.is_decimal or (mention.role is Role.LEVEL and not mention.number.is_decimal)
    return other.role is not Role.SETTING and other.number.digits > 1 and is_alike


def _phrase_after(mention: Mention, next_number: int) -> Span:
    string = mention.sentence.text.string
    end = min(_end_of(_PHRASE_END, string, mention.stop), mention.stop + REACH_AFTER)
    # In "0.8 on A and accuracy 0.9", the words after "and" are the next number's.
    if next_number < len(string):
        joints = [match.start() for match in _JOINT.finditer(string, mention.stop, min(end, next_number))]
        end = joints[-1] if joints else mention.stop if next_number < end else end
    return mention.stop if mention.spread else mention.number.start + len(mention.number.text.string), end


def _end_of(pattern: re.Pattern[str], string: str, start: int) -> int:
    match = pattern.search(string, start)
    return match.start() if match else len(string)
