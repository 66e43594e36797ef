"""Every word list of the proposers. They hold the common language of research, never one paper's."""


def _listed(text: str) -> list[str]:
    return text.split()


def _words(text: str) -> frozenset[str]:
    return frozenset(_listed(text))


def _meanings(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, text in spellings.items() for spelling in text.split()}


#: Spellings of one idea. Plurals, -ing and -ed are removed before this is looked up.
SYNONYMS = _meanings(
    {
        "accuracy": "acc accs accurate",
        "validation": "val valid",
        "evaluation": "eval evaluate evaluat",
        "inference": "infer",
        "error": "err",
        "correlation": "corr correlate correlat",
        "perplexity": "ppl",
        "auc": "auroc rocauc",
        "precision": "prec",
        "parameter": "param",
        "iteration": "iter",
        "epoch": "ep",
        "time": "runtime duration elaps wallclock tim",
        "second": "sec",
        "memory": "mem",
        "mean": "avg average averag",
        "max": "maximum peak",
        "min": "minimum",
        "final": "last",
        "std": "sd stdev stddev",
        "stderr": "sem",
        "number": "num count",
        "no": "without wo remov remove minus non disabl",
        "our": "ours propos",
        "add": "addition plus",
        "percent": "pct percentage",
        "difference": "diff delta",
        "temperature": "temp",
        "low": "lower lo",
        "high": "upper hi",
    }
)
GREEK = dict(
    zip(
        "αβγδεζηθκλμνξπρστφχψωΔ",
        _listed(
            "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau "
            "phi chi psi omega delta"
        ),
        strict=True,
    )
)
#: Words of grammar, which name nothing.
GRAMMAR = _words(
    "a an the of on in at to for from by with and or as is are was were be been it its this that these those "
    "we which while when than vs versus using use used over under into also both each has have had but not "
    "their there can does do only across all per"
)
#: Words in file and key names that say nothing about which result it is.
FILLER = _words("result metric info dict summary exp experiment json csv")
CONTAINERS = _words("run log output out data row record value mean stat artifact artefact history item entry")
#: Words that a table's label may add without changing which run it means.
DECORATION = _words("our method model approach default score value variant dataset task percent mean result")

REPLICATES = _words("seed trial fold rep repeat replicate replication repetition")
STEPS = _words("epoch step iteration round episode generation")
BUDGETS = _words("epoch step iteration episode timestep")
SETTINGS = (
    REPLICATES
    | BUDGETS
    | frozenset(GREEK.values()) - {"rho", "delta"}
    | _words(
        "lr batch size dim dimension layer head depth width dropout decay momentum temperature warmup k n "
        "sparsity rank threshold budget severity shot length level noise patience thread worker year dose"
    )
)
#: Keys whose text names the run beside it.
NAMING_KEYS = _words(
    "name method model dataset task variant experiment label algorithm condition arch architecture "
    "benchmark optimizer strategy mode split config policy ablation type"
)
CONFIGURATIONS = _words("config configuration hyperparameter hyperparam hparam arg setting cfg opt")
FAILED = _words("failed failure crashed crash error oom timeout killed aborted diverged")

SPREADS = _meanings({"sd": "std", "se": "stderr se", "ci": "ci", "variance": "var variance"})
#: Words that ask for something other than the mean of logged values.
SUMMARIES = _meanings(
    {
        "sd": "std deviation",
        "sem": "stderr se",
        "variance": "variance",
        "median": "median",
        "max": "max best highest worst",
        "min": "min lowest",
        "sum": "total sum overall cumulative",
        "count": "number n",
    }
)

LOWER_IS_BETTER = _words(
    "loss error mse rmse mae mape nll perplexity divergence kl fid kid ece brier wer cer regret shd distance "
    "bpc bpb bpd lpips ter mpjpe ade fde wasserstein mmd crps aic bic mase smape "
    " fpr violation failure defect mortality time latency cost overhead memory flop delay wait step"
)
HIGHER_IS_BETTER = _words(
    "accuracy auc auprc f1 precision recall bleu rouge meteor reward return psnr ssim iou miou dice map mrr "
    "hypervolume ari nmi mcc fps tpr sensitivity specificity "
    "ndcg throughput speed speedup success yield top consistency pass win efficiency revenue conversion"
)
#: Measures of what a result costs, which "outperforms" does not speak of.
COSTS = _words("time latency cost overhead memory flop parameter throughput speed second size")
SHARES = _words("accuracy precision recall f1 auc success coverage iou miou dice")
NEVER_SHARES = _words("time latency second throughput speed step epoch divergence perplexity fid distance")
SPEEDS = _words("time latency throughput speed step")
#: Words that name a measure without spelling it.
IMPLIED_MEASURES = {
    **dict.fromkeys(("faster", "slower", "fastest", "slowest", "speedup", "slowdown", "quicker"), SPEEDS),
    **dict.fromkeys(("overhead", "second", "minute", "hour", "s", "ms", "min"), _words("time latency")),
    "cheaper": _words("cost"),
}
METRICS = LOWER_IS_BETTER | HIGHER_IS_BETTER | _words("correlation score rate ratio entropy coverage rho")
#: These name a measure only together with another word.
VAGUE_MEASURES = _words("score rate ratio step top efficiency")
#: Dimensions whose levels compete. Nobody reports a mean over them.
CONTENDERS = _words("method model variant algorithm system condition config run name arm approach policy")
#: Names of logged values that are themselves a change.
CHANGES = _words(
    "difference improvement gain speedup overhead gap reduction drop change increase ratio saving"
)
#: Names of values whose sign only says which side was taken first.
SIGNED = CHANGES | _words("cohen hedge cliff effect statistic stat t z")
BASELINES = _words("baseline vanilla standard control original base")
#: Labels of rows and columns that are computed from the others.
COMPUTED = CHANGES | _words("mean overall total relative rel sum share median std rank best")
#: Labels of rows that are known without running anything.
GIVEN = _words("chance random majority human oracle target theoretical theory bound")
GIVEN_QUALIFIERS = _words("guess level class baseline high low performance expert limit optimum")
QUOTED = _words("literature report publish prior")

SECONDS = {
    **dict.fromkeys(("ns", "nanosecond"), 1e-9),
    **dict.fromkeys(("µs", "μs", "us", "microsecond"), 1e-6),
    **dict.fromkeys(("ms", "millisecond"), 1e-3),
    **dict.fromkeys(("s", "sec", "second"), 1.0),
    **dict.fromkeys(("min", "minute"), 60.0),
    **dict.fromkeys(("h", "hr", "hour"), 3600.0),
}
BYTE_POWERS = {"byte": 0, "kb": 1, "kib": 1, "mb": 2, "mib": 2, "gb": 3, "gib": 3}
MULTIPLES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "billion": 1e9}
NUMBER_WORDS = {
    word: value
    for value, word in enumerate(
        _listed("zero one two three four five six seven eight nine ten eleven twelve")
    )
}

# Patterns for prose, each an alternation.
#: The symbols of test statistics and effect sizes.
STATISTICS = r"[pdgrtzFUWHρτκ]|[RΧχη]\^?[2²]"
APPROXIMATELY = r"approximately|approx\.?|about|around|roughly|nearly|almost|circa|close to|near|some|~|≈"
RISE = (
    r"increas\w+|ris(?:e|es|ing)|rose|grow\w*|grew|rais\w+|higher|more|larger|greater|longer|above|overhead"
)
FALL = (
    r"reduc\w+|decreas\w+|drop\w*|f[ae]ll(?:s|ing)?|lower\w*|less|fewer|smaller|shorter|below|cuts?|declin\w+"
)
BETTER = (
    r"improv\w+|better|gain(?:s|ed)?|outperform\w*|surpass\w*|beats?|superior|boost\w*|enhanc(?:es|ed|ing)"
    r"|exceed\w*|advantage|faster|speed-?ups?|sav(?:es?|ings?)|ahead"
)
WORSE = r"worse\w*|degrad\w+|underperform\w*|trail\w*|inferior|hurts?|deteriorat\w+|slow(?:er|downs?)|penalty"
DIFFERENCE = r"differ\w*|gaps?|margins?|delta|Δ|changes?|ratio|factor|lift"
AGAINST = (
    r"than|over|vs\.?|versus|compared (?:to|with)|relative to|against|from|outperform\w*|surpass\w*|beats?"
)
TOP = r"best|strongest|highest|largest|lowest|smallest|fastest|slowest|worst|cheapest"
EVERYWHERE = (
    r"(?:across|on|for|in|under|at) (?:all|every|each|both)\b|consistent(?:ly)?|always|uniformly"
    r"|across the board"
)
EMPHATIC = r"significant(?:ly)?|consistent(?:ly)?|reliabl[ey]|robustly"
HEDGED = (
    r"competitive|comparabl[ey]|similar\w*|match\w+|on par|mixed|generally|mostly|often|typically"
    r"|tends?|nearly"
    r"|almost|most|some|several|except|among|may|can|potential\w*|likely|negligible|marginal\w*|or"
)
HYPOTHETICAL = (
    r"would|could|might|should|will|expects?|expecting|anticipat\w+|hypothes\w+|success criteri\w+"
    r"|future|plann\w+|aims?|if|suppose|e\.g\.|assum\w+|prior work|literature|published"
)
#: These mark a number as a hope or a yardstick, but also name measures: "expected calibration error".
YARDSTICKS = (
    r"(?<!as )expected|expectations?|predicted|target|goal|threshold|requir\w+|typical\w*"
    r"|state-of-the-art|chance"
)
NEGATION = r"not|no|never|neither|nor|cannot|fails?|failed|without|whether|\w+n't"
STRUCTURE = (
    r"sections?|sec\.|§|¶|tables?|tab\.|figures?|figs?\.|equations?|eqs?\.|appendix|algorithm|theorem|lemma"
    r"|proposition|definition|chapter|pages?|pp?\.|lines?|runs?|phase|stage|version|v|no\.|rq|hypothesis"
    r"|python|pytorch|cuda|tensorflow|ubuntu|numpy|scipy|pandas|scikit-learn|transformers|jax|gcc|llvm|llama|gpt|qwen|gemini|claude|vol\."
)
