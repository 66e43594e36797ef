"""Qualities that papers claim in words, and the words that any measurement of each would leave behind."""

from dataclasses import dataclass

_MORE = r"(?:more|greater|better|improved|enhanced|superior|increased|highly|improves?|enhances?|increases?)"


@dataclass(frozen=True, slots=True)
class Quality:
    name: str
    claimed: str
    #: Looked for in the names of logged values and files, and in the tables and captions.
    measured: str


QUALITIES = (
    Quality(
        "robustness",
        rf"{_MORE} (?:\w+ )?robust(?:ness)?",
        r"robust|corrupt|nois|perturb|advers|attack|shift|\bood\b|worst|sensitiv|std|stderr|varia|±|ablat",
    ),
    Quality(
        "speed",
        r"(?:is|are|runs?|trains?|much|significantly|substantially) faster|faster (?:inference|training)"
        rf"|{_MORE} (?:computational(?:ly)? efficien(?:t|cy)|speed|throughput)",
        r"time|sec|\bms\b|latency|speed|throughput|flop|cost|overhead|duration|elapsed|step|epoch|iter|efficien",
    ),
    Quality(
        "memory use",
        r"(?:less|lower|reduce[sd]?|smaller) memory|more memory[- ]efficient",
        r"mem|[kmg]i?b\b|byte|\bv?ram\b|\brss\b|param|size",
    ),
    Quality(
        "interpretability",
        rf"{_MORE} (?:\w+ )?(?:interpretab|explainab)\w+",
        r"interpret|explain|explan|faithful|salien|attribut|spars|probe|human|rating|monosem|concept",
    ),
    Quality("fairness", rf"fairer|{_MORE} fair(?:ness)?", r"fair|bias|parity|odds|dispar|group|gini|equit"),
    Quality(
        "calibration",
        rf"{_MORE}[- ]calibrat\w+",
        r"calib|ece\b|brier|nll|coverage|reliab",
    ),
    Quality(
        "scalability",
        rf"scales (?:well|better|gracefully|linearly)|{_MORE} scalab\w+",
        r"scal|size|time|throughput|memory|latency",
    ),
    Quality(
        "a study with people",
        r"(?:our|we (?:conduct|perform|ran|run)\w* an?) (?:\w+ )?(?:user|human) (?:study|evaluation)",
        r"user|human|participant|annotat|rater|rating|survey|likert|subject",
    ),
    Quality(
        "a correlation",
        r"(?:strong|clear|high|significant|positive|negative)(?:ly)? (?:\w+ )?correlat\w+",
        r"corr(?:\b|_|el)|pearson|spearman|kendall|rho|ρ|tau|\br\b|r2|r²|r_squared",
    ),
)
