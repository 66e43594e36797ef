"""The LaTeX commands that the reader knows, and their arguments in pylatexenc's notation."""

from typing import Any

from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec, SpecialsSpec

from holdsup.audit.paper.latex.macros import Macro


def _table(by_arguments: dict[str, str]) -> dict[str, str]:
    return {name: arguments for arguments, names in by_arguments.items() for name in names.split()}


HEADINGS = {
    "chapter": 0,
    "section": 1,
    "subsection": 2,
    "subsubsection": 3,
    "paragraph": 4,
    "subparagraph": 5,
}
BOLD_COMMANDS = frozenset({"textbf", "mathbf", "bm", "boldsymbol", "pmb"})
BOLD_SWITCHES = frozenset({"bf", "bfseries", "boldmath"})
CITATIONS = frozenset(
    {"cite", "citep", "citet", "citealp", "citealt", "citeauthor", "citeyear", "citeyearpar"}
    | {"parencite", "textcite", "autocite", "footcite"}
)
REFERENCES = frozenset(["ref", "autoref", "cref", "Cref", "eqref", "pageref", "nameref", "vref", "subref"])
RULES = _table(
    {
        "": "hline",
        "[": "toprule midrule bottomrule addlinespace hdashline",
        "{": "Xhline",
        "{{{": "specialrule",
    }
)
#: Commands that print nothing that a claim could be made of.
SILENT = _table(
    {
        "{": "label bibliography bibliographystyle pagestyle thispagestyle cline phantom hphantom vphantom "
        "date keywords thanks index graphicspath hypersetup noalign nocite ding affiliation email linespread",
        "*{": "vspace hspace",
        "[{": "author usepackage documentclass color rowcolor cellcolor captionsetup addbibresource title",
        "*[[{": "includegraphics",
        "{{": "setlength addtolength setcounter fontsize newtheorem",
        "[{{": "rule",
        "{{{": "definecolor rowcolors",
    }
)
#: Commands that print their last argument.
WRAPPERS = _table(
    {
        "{": "textit emph texttt textsc textrm textsf textnormal text mathrm mathit mathcal mathbb mathsf "
        "mathtt underline uline mbox ensuremath hat bar tilde operatorname " + " ".join(BOLD_COMMANDS),
        "[{": "makecell shortstack thead num tablenum si unit",
        "[{{": "textcolor colorbox rotatebox parbox",
        "{{": "scalebox raisebox adjustbox texorpdfstring",
        "*{{{": "resizebox",
        "{{{": "multicolumn",
        "[{[{[{": "multirow",
        "[[{": "subfloat subfigure",
    }
)
_OTHERS = _table(
    {
        "*[{": "caption " + " ".join(HEADINGS),
        "*{[{": "captionof",
        "*[[{": " ".join(CITATIONS),
        "*{": " ".join(REFERENCES),
        "[{": "footnote",
        "{": "textsuperscript textsubscript tnote abstract",
        "{{": "frac tfrac dfrac nicefrac",
        "[{{": "SI qty",
        "[": "item",
        "*[": "\\",
    }
)
TABULARS = _table({"[{": "tabular longtable tblr NiceTabular", "{[{": "tabular* tabularx tabulary"})
FLOATS = _table(
    {
        "[": "table table* figure figure* sidewaystable",
        "[{[{": "wraptable wrapfigure",
        "[{": "subtable subfigure",
    }
)
LISTS = _table({"[": "itemize enumerate description compactitem"})
_BOXES = _table({"[[[{": "minipage", "{": "adjustbox multicols"})


def parser_context(macros: dict[str, Macro]) -> Any:
    arguments = {**RULES, **SILENT, **WRAPPERS, **_OTHERS}
    for name, macro in macros.items():
        optional = macro.default is not None
        arguments[name] = "[" * optional + "{" * (macro.arguments - optional)
    context = LatexContextDb()
    context.add_context_category(
        "paper",
        macros=[MacroSpec(name, spec) for name, spec in arguments.items()],
        environments=[EnvironmentSpec(*item) for item in {**TABULARS, **FLOATS, **LISTS, **_BOXES}.items()],
        specials=[SpecialsSpec("&")],
    )
    context.set_unknown_macro_spec(MacroSpec(""))
    context.set_unknown_environment_spec(EnvironmentSpec(""))
    return context
