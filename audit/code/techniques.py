"""Common techniques: how a paper says that it used each, and the least trace that each leaves in code."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Technique:
    name: str
    said: str
    trace: str
    #: What the code must have for the absence to mean anything: a training loop of its own, unless given.
    needs: str = r"\.backward\("


_ANYWHERE = r"json\.dump|to_csv|savefig"
TECHNIQUES = (
    Technique(
        "gradient clipping",
        r"gradient(?:[- ]norm)? clipping|clip(?:ped)? (?:the )?gradients?",
        r"clip|clamp|max_?(?:grad_?)?norm|opacus",
    ),
    Technique("early stopping", r"early stopping", r"early|patien|best|no_?improv"),
    Technique(
        "a cosine schedule", r"cosine (?:learning[- ]rate )?(?:annealing|decay|schedul\w+)", r"cos|onecycle"
    ),
    Technique(
        "learning-rate warm-up", r"(?:linear|learning[- ]rate) warm-?up", r"warm|onecycle|linearlr|lambdalr"
    ),
    Technique("label smoothing", r"label smoothing", r"smooth"),
    Technique("mixed precision", r"mixed[- ]precision", r"\bamp\b|autocast|float16|[fb]p?f?16|half\("),
    Technique("dropout", r"dropout (?:rate|probability|of|with)", r"drop"),
    Technique("weight decay", r"weight decay (?:of|is|=|\d)", r"decay|adamw|\bwd\b|\bl2"),
    Technique(
        "a seed for PyTorch",
        r"(?:fixed|same|set|fix) (?:the |a |all )?(?:random )?seeds?",
        r"manual_seed|seed_everything|set_seed",
    ),
    Technique("deterministic algorithms", r"deterministic (?:algorithms|mode|kernels|cudnn)", r"determinis"),
    Technique(
        "cross-validation",
        r"\w+-fold (?:stratified )?cross-validation",
        r"fold|cross_?val|cv|leave",
        _ANYWHERE,
    ),
    Technique(
        "a bootstrap",
        r"bootstrap(?:ped)? (?:confidence|CIs?|intervals?|resampl\w+)",
        r"boot|resampl|replace ?= ?true",
        _ANYWHERE,
    ),
    Technique(
        "a t-test",
        r"(?:paired|Welch's|Student's|two-sample) t-tests?",
        r"(?<![a-z])t[-_ ]?(?:test|stat)|stats\.t\b|\bt\.(?:cdf|sf)",
        _ANYWHERE,
    ),
    Technique("a Wilcoxon test", r"Wilcoxon", r"wilcoxon|ranksums|mannwhitney|signed.rank", _ANYWHERE),
    Technique("t-SNE", r"t-SNE", r"t[-_]?sne", _ANYWHERE),
    Technique("UMAP", r"UMAP", r"umap", _ANYWHERE),
    Technique(
        "perplexity",
        r"(?:validation|test|held-out) perplexity",
        r"perplex|(?<![a-z])ppl|exp\([^)\n]*(?:loss|nll)",
    ),
    Technique("BLEU", r"BLEU", r"bleu", _ANYWHERE),
    Technique("ROUGE", r"ROUGE", r"rouge", _ANYWHERE),
)
