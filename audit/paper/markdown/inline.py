"""Inline Markdown to text. markdown-it-py keeps no positions inside a block, so the marks are read here."""

import html
import re

from holdsup.audit.folder import Source
from holdsup.audit.paper.symbols import SYMBOLS
from holdsup.audit.paper.text import BOLD, CITATION, MATHS, Text, TextBuilder

IMAGE = re.compile(r"!\[[^\]\n]*\]\(\s*(?:<(?P<spaced>[^>\n]+)>|(?P<path>[^)\n]+?))(?:\s+[\"'][^)\n]*)?\)")
_MARK = re.compile(
    r"(?P<drop><!--.*?-->|!\[[^\]\n]*\]\([^)\n]*\)|\]\([^)\n]*\)|\[(?=[^\[\]\n]*\]\()|https?://[^\s)|]+"
    r"|\$\$.+?\$\$|\\\[.+?\\\]|~~.+?~~|`+|^[ \t]*>+)"
    r"|(?P<citation>\[-?@[^\]\n]+\]|\[\^\w+\]|\[\d{1,3}(?:[,–-] ?\d{1,3})*\](?!\()"
    r"|\([A-Z][^()\n]{1,80}?,? (?:19|20)\d\d[a-z]?\)|(?<=et al\.) \((?:19|20)\d\d[a-z]?\))"
    r"|(?P<bold>\*\*(?=\S*\w)(?<![\w*]\*\*)|(?<=\S)\*\*|(?<!\w)__|__(?!\w)|</?(?:b|strong)>)"
    r"|(?P<tag></?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>\n]*)?/?>)"
    r"|(?P<opening>(?<![\w*])[*_](?=[^\s*]))|(?P<closing>(?<=\S)[*_](?!\w))"
    r"|(?P<shift>\$|\\[()])"
    r"|\\(?P<command>[a-zA-Z]+|.)"
    r"|(?P<entity>&#?\w{1,8};)"
    r"|(?P<brace>[{}])",
    re.DOTALL | re.MULTILINE,
)
#: As in Pandoc, so that "$5 and $10" is money.
_CLOSED_MATHS = re.compile(r"\$(?=\S)[^$]*?(?<=\S)\$(?!\d)")


def render_inline(source: Source, start: int, end: int) -> Text:
    builder = TextBuilder(source.locate)
    style, position, is_emphasised = 0, start, False
    for match in _MARK.finditer(source.text, start, end):
        builder.copy(source.text[position : match.start()], position, style)
        position, shown = match.end(), ""
        if match["citation"]:
            shown = CITATION
        elif match["bold"]:
            style ^= BOLD
        elif match["opening"] or match["closing"]:
            # A star that closes nothing marks a significant result.
            shown = "" if match["opening"] or is_emphasised else match[0]
            is_emphasised = bool(match["opening"])
        elif match["shift"]:
            if style & MATHS or match[0] != "$" or _CLOSED_MATHS.match(source.text, match.start(), end):
                style ^= MATHS
            else:
                shown = "$"
        elif command := match["command"]:
            shown = SYMBOLS.get(command, "" if command.isalpha() else command)
        elif match["entity"]:
            shown = html.unescape(match[0])
        elif match["tag"]:
            shown = "^" if match[0] == "<sup>" else " " if match[0].startswith("<br") else ""
        elif match["brace"] and not style & MATHS:
            shown = match[0]
        builder.insert(shown, *match.span(), style)
    builder.copy(source.text[position:end], position, style)
    return builder.take()
