"""What LaTeX's symbol commands look like to a reader. Markdown papers use them too."""

from holdsup.audit.paper.text import THIN_SPACE

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi "
    "varphi chi psi omega Delta Gamma Lambda Sigma Phi Omega"
)
_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεεζηθκλμνξπρστφφχψωΔΓΛΣΦΩ", strict=True))
_UNIT_PREFIXES = {"nano": "n", "milli": "m", "kilo": "k", "mega": "M", "giga": "G"}
_UNITS = {"second": "s", "minute": "min", "hour": "h", "byte": "B", "metre": "m", "gram": "g", "per": "/"}
_SPELLINGS = {
    "±": "pm textpm plusminus",
    "×": "times texttimes",
    "·": "cdot",
    "≈": "approx simeq",
    "~": "sim textasciitilde",
    "≤": "le leq leqslant lesssim",
    "≥": "ge geq geqslant gtrsim",
    "<": "textless ll lt",
    ">": "textgreater gg gt",
    "≠": "ne neq",
    "→": "to rightarrow Rightarrow longrightarrow textrightarrow",
    "↑": "uparrow Uparrow textuparrow",
    "↓": "downarrow Downarrow textdownarrow",
    "§": "S textsection",
    "¶": "P textparagraph",
    "†": "dag dagger textdagger",
    "‡": "ddag ddagger",
    "*": "ast star",
    "∈": "in",
    "∞": "infty",
    "°": "circ degree textdegree",
    "…": "dots ldots cdots",
    "✓": "checkmark cmark",
    "✗": "xmark",
    "−": "textminus",
    "–": "textendash",
    "—": "textemdash",
    "%": "% percent textpercent",
    "_": "_ textunderscore",
    "μ": "textmu micro",
    " ": "; : quad qquad enspace space newline linebreak hfill",
    THIN_SPACE: ", thinspace",
}

SYMBOLS: dict[str, str] = {
    **_GREEK,
    **_UNIT_PREFIXES,
    **_UNITS,
    **{command: symbol for symbol, commands in _SPELLINGS.items() for command in commands.split()},
    **{character: character for character in "&$#{} "},
    **{function: f"{function} " for function in ("log", "exp", "min", "max")},
    "\n": " ",
}
