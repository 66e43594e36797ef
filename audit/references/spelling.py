"""Reduce the many spellings of a title or a name to one."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

#: Below this, two titles are different works unless an identifier says otherwise.
NEAR_TITLE = 0.7

_HTML_TAG = re.compile(r"</?(?:i|b|u|p|em|strong|su[bp]|scp|tt|span|(?:mml|jats):[\w-]+)(?:\s[^<>]*)?/?>")
_STYLE = re.compile(
    r"\\(?:emph|text(?:it|bf|sc|tt|rm|sf|sl|su[bp]\w+)?|math(?!ord)[a-z]{2,4}|[mh]box|url|ensuremath"
    r"|em|it|bf|sc|tt|rm|relax|protect|newblock)(?![a-zA-Z])"
    r"|\\(?:href|bibinfo|bibfield|natexlab)\s*\{[^{}]*\}|\\penalty-?\d+|\\[()]"
)
_WORD_WITH_COMMAND = re.compile(r"(?:\\[a-zA-Z] +|\\ |[^\s\\])*+(?:\\[a-zA-Z] +|\\ |\S)*+")
_ACCENTS = dict(zip("`'^~=\"cv", "\u0300\u0301\u0302\u0303\u0304\u0308\u0327\u030c", strict=True))
_ACCENTED = re.compile(
    r"\\(?P<accent>[`'^~=\"]|[cv]\b) *(?:\{(?P<braced>\\i|[a-zA-Z])\}|(?P<bare>\\i\b|[a-zA-Z]))"
    r"|\\(?P<escaped>[&%#_])"
)
_LONGEST_WORD = 200
#: Letters that Unicode does not decompose into a base and an accent.
_BASE_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_WORD = re.compile(r"[^\W_]+")
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
_GREEK = re.compile("[α-ω]")
_RETRACTION_MARK = re.compile(r"\W*(?:retracted|withdrawn)(?: article)?\s*[:\]]\s*", re.IGNORECASE)


def plain(markup: str) -> str:
    """What a reader would see of LaTeX or of a publisher's HTML."""
    text = _HTML_TAG.sub("", html.unescape(markup) if ";" in markup else markup)
    for _ in range(2):  # DBLP escapes some formulas, so that typesetting once gives their source.
        if "\\" in text:
            text = _WORD_WITH_COMMAND.sub(lambda word: _typeset(word[0]), _STYLE.sub("", text))
    return " ".join(text.replace("{", "").replace("}", "").replace("$", "").replace("~", " ").split())


def _typeset(word: str) -> str:
    # The LaTeX parser is slow to load and to run, so it sees only the words that need more than an accent.
    if "\\" in word:
        word = _ACCENTED.sub(_accented, word)
    return _parse(word) if "\\" in word and len(word) < _LONGEST_WORD else word


def _accented(match: re.Match[str]) -> str:
    letter = (match["braced"] or match["bare"] or "")[-1:]
    return match["escaped"] or unicodedata.normalize("NFC", letter + _ACCENTS[match["accent"]])


@lru_cache(maxsize=50_000)
def _parse(word: str) -> str:
    word = re.sub(r"(?<!\\)([%&#])", r"\\\1", word.replace("$", ""))
    surplus = word.count("}") - word.count("{")
    try:
        return _converter()("{" * surplus + word + "}" * -surplus)
    except Exception:  # pylatexenc raises anything from IndexError up when a command lacks its arguments.
        return re.sub(r"\\[a-zA-Z]*", "", word)


@cache
def _converter() -> Callable[[str], str]:
    import logging

    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.latexwalker import get_default_latex_context_db

    logging.getLogger("pylatexenc").addHandler(logging.NullHandler())  # It warns of each odd command.
    converter, context = LatexNodes2Text(), get_default_latex_context_db()
    return lambda latex: str(converter.latex_to_text(latex, latex_context=context))


def words(text: str) -> list[str]:
    """The words in lower case, without accents or punctuation, and with Greek letters spelled out."""
    text = text.casefold()
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).casefold().translate(_BASE_LETTERS)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
        text = _GREEK.sub(lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), text)
    return _WORD.findall(text.replace("&", " and "))


@lru_cache(maxsize=20_000)
def title_key(title: str) -> str:
    """Equal for titles that differ only in case, accents, spacing, hyphens and punctuation."""
    title = without_retraction_mark(title)
    if title.isascii() and "&" not in title:  # Most are, and an index compares a great many.
        return title.encode().lower().translate(None, _NOT_ALPHANUMERIC).decode()
    return "".join(words(title))


@lru_cache(maxsize=20_000)
def main_title(title: str) -> str:
    return re.split(r"[:?.] | [-–—]+ ", without_retraction_mark(title), maxsplit=1)[0]


def differ_in_plural(one: str, other: str) -> bool:
    return [word.removesuffix("s") for word in words(one)] == [
        word.removesuffix("s") for word in words(other)
    ]


def differ_before_colon(one: str, other: str) -> bool:
    """A method often gains or changes its name between versions of a paper."""
    first, second = (words(title.split(": ", 1)[-1]) for title in (one, other))
    return first == second and len(first) > 3


def without_retraction_mark(title: str) -> str:
    """Publishers put "RETRACTED:" before the title of a retracted article."""
    mark = _RETRACTION_MARK.match(title)
    return title[mark.end() :] if mark else title


def likeness(first: str, second: str) -> float:
    """From 0 to 1, for two strings that are already reduced."""
    if first == second:
        return 1.0
    from rapidfuzz.distance import Indel

    return float(Indel.normalized_similarity(first, second))


def are_alike(one: str, other: str) -> bool:
    is_same_but_for_subtitle = title_key(main_title(one)) == title_key(main_title(other))
    return is_same_but_for_subtitle or likeness(title_key(one), title_key(other)) >= NEAR_TITLE
