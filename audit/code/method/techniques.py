"""Common techniques: how a paper says that it used each, and the least trace that each leaves in code."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Technique:
    name: str
    said: str
    trace: str
    #: What the code must have for the absence to mean anything: a training loop of its own, unless given.
    needs: str = r"\.backward\("


#: The library calls that show that a technique was used.
CALLS = {
    "gradient clipping": ("clip_grad_norm_", "clip_grad_value_"),
    "a cosine schedule": (
        "CosineAnnealingLR",
        "CosineAnnealingWarmRestarts",
        "get_cosine_schedule_with_warmup",
    ),
    "mixed precision": ("autocast",),
    "a Wilcoxon test": ("wilcoxon",),
    "a Mann-Whitney test": ("mannwhitneyu",),
    "a paired t-test": ("ttest_rel",),
    "an unpaired t-test": ("ttest_ind",),
    "random flips": ("RandomHorizontalFlip",),
    "random crops": ("RandomCrop", "RandomResizedCrop"),
}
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
        "a fixed seed",
        r"(?:fixed|same|set|fix) (?:the |a |all )?(?:random )?seeds?",
        r"seed\(|seed_everything|seed ?=",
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
    Technique(
        "a Mann-Whitney test", r"Mann[-– ]+Whitney", r"whitney|ranksums|u_stat|\bmwu?\b|mwu?_", _ANYWHERE
    ),
    Technique("McNemar's test", r"McNemar", r"mcnemar", _ANYWHERE),
    Technique("an ANOVA", r"ANOVA", r"anova|f_oneway|f_?stat|stats\.f\b", _ANYWHERE),
    Technique("a permutation test", r"permutation tests?", r"perm|shuffl|flip|sign", _ANYWHERE),
    Technique(
        "an unpaired t-test",
        r"(?:Welch's|unpaired|independent[- ]samples?) t-tests?",
        r"ttest_ind|welch|unpaired|stats\.t\b",
        r"ttest_rel",
    ),
    Technique(
        "a paired t-test", r"paired t-tests?", r"ttest_(?:rel|1samp)|stats\.t\b|\bt\.(?:cdf|sf)", r"ttest_ind"
    ),
    Technique(
        "a correction for multiple tests",
        r"(?:Bonferroni|Holm|Benjamini[-– ]+Hochberg)[- ](?:correct|adjust)\w+",
        r"bonf|holm|hochberg|fdr|multipletests|correct(?:ed|ion)|adj|(?:alpha|0\.05) ?/",
        _ANYWHERE,
    ),
    Technique("Cohen's d", r"Cohen's d", r"cohen|effect|pooled", _ANYWHERE),
    Technique("a Spearman correlation", r"Spearman", r"spearman|rank", _ANYWHERE),
    Technique(
        "a stratified split",
        r"stratified (?:\w+ )?(?:splits?|sampling)",
        r"strat|group|per_|by_|class",
        r"train_test_split",
    ),
    Technique(
        "a moving average of weights",
        r"exponential moving average|EMA",
        r"(?<![a-z])ema|moving|momentum|averag|decay|running|lerp|0\.9+\d? ?\*",
    ),
    Technique("gradient accumulation", r"gradient accumulation", r"accum|micro"),
    Technique("Mixup or CutMix", r"Mixup|CutMix", r"mix"),
    Technique("random flips", r"(?:random|horizontal) flip\w*", r"flip|::-1|augment"),
    Technique("random crops", r"random (?:resized )?crop\w*", r"crop|augment|pad"),
    Technique(
        "batch normalisation",
        r"batch ?norm\w*",
        r"batch_?norm|\bbn|resnet|timm|torchvision\.models|pretrained",
    ),
    Technique(
        "layer normalisation", r"layer ?norm\w*", r"layer_?norm|rms_?norm|\bln|transformer|timm|pretrained"
    ),
    Technique("spectral normalisation", r"spectral normali[sz]ation", r"spectral|power_?iter"),
    Technique("Xavier initialisation", r"(?:Xavier|Glorot) (?:\w+ )?initiali[sz]\w+", r"xavier|glorot|fan_"),
    Technique("LoRA", r"Q?LoRA", r"lora|peft|low.?rank"),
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
