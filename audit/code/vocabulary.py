"""Every word list that reading code relies on: names from common libraries, and common names of things."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Files and calls, by their exact names.

OTHER_LANGUAGES = {
    f".{suffix}": language
    for language, suffixes in {
        "C or C++": "c cc cpp cxx cu",
        "Fortran": "f90",
        "Go": "go",
        "Java": "java",
        "JavaScript": "js ts",
        "Julia": "jl",
        "MATLAB": "m",
        "R": "r rmd",
        "Rust": "rs",
        "Scala": "scala",
        "Stata": "do",
    }.items()
    for suffix in suffixes.split()
}
#: A file of the package with one of these names does not hide the library.
LIBRARIES = _words("numpy torch scipy sklearn pandas matplotlib jax tensorflow")
CALLED_BY_FRAMEWORKS = _words(
    "forward backward call run fit transform predict step training_step validation_step test_step "
    "configure_optimizers compute_loss setup"
)
RETURNS_ITSELF = _words("to cuda cpu eval requires_grad_")
MAPS = _words("map imap imap_unordered")
#: Calls that only hold the keywords given to them.
RECORDS = _words("dict update replace Namespace SimpleNamespace")

#: Calls and attributes that give the same numbers in another form.
CONVERSIONS = _words(
    "array asarray tensor as_tensor from_numpy Tensor FloatTensor LongTensor DataFrame Series numpy tolist "
    "to_numpy to_dict values item detach clone copy float int long bool double half astype float32 float64 "
    "round flatten ravel reshape view squeeze unsqueeze contiguous concatenate concat cat stack vstack "
    "hstack sorted asdict dumps str reset_index vars __dict__ toarray iloc loc"
)
SUMMARIES = _words("mean nanmean fmean average median std nanstd stdev sum groupby agg")
SMOOTHINGS = _words(
    "gaussian_filter gaussian_filter1d uniform_filter1d savgol_filter convolve accumulate sort"
)
SAMPLE_TESTS = _words("ttest_ind ttest_rel ttest_1samp wilcoxon mannwhitneyu")
CORRELATIONS = _words("pearsonr spearmanr kendalltau corrcoef")
#: Methods that tidy a text before it is compared.
TIDYINGS = _words("strip lower upper casefold")
#: Calls whose result describes many rows at once, and is not itself rows.
STATISTICS = SUMMARIES | _words(
    "var min max amin amax ptp quantile percentile cov inv pinv svd eig eigh unique bincount histogram"
)
BOUNDS = _words("min max minimum maximum clip clamp")
#: What a closed formula is written with.
FORMULAS = _words(
    "exp log log1p log2 log10 sqrt power pow tanh sin cos abs linspace arange range logspace ones full interp"
)
SHAPES = _words("len shape size ndim numel dtype device zeros_like ones_like")
JOINS = _words("concatenate concat cat hstack vstack append")
#: Functions that scale each row by the others that it is passed with.
BATCH_SCALINGS = _words("zscore minmax_scale robust_scale scale rankdata rank")

GENERATORS = _words("default_rng RandomState Random Generator check_random_state")
#: Draws of a number, as opposed to a pick from given data.
NOISE = _words(
    "random rand randn uniform normal gauss normalvariate standard_normal random_sample beta betavariate "
    "lognormal triangular exponential gamma laplace randn_like rand_like rvs"
)
DRAWS = NOISE | _words("randint integers binomial poisson choice choices bernoulli")
SYNTHESISERS = _words("make_classification make_regression make_blobs FakeData")

DATA_LOADS = _words(
    "load loadtxt genfromtxt read_csv read_json read_parquet read_table load_dataset load_from_disk "
    "fetch_openml"
)
#: Calls that fetch data or a trained model.
LOADS = DATA_LOADS | _words("open loads read_text read_h5ad from_pretrained urlopen urlretrieve")
SAVES = _words(
    "dump to_csv to_json to_latex to_markdown savetxt savez save writerow writerows write write_text "
    "safe_dump"
)
PRINTS = _words("print info")
#: Plotting calls, with the position of the argument that holds the results.
PLOTS = {
    **dict.fromkeys(("plot", "bar", "barh", "scatter", "errorbar", "semilogx", "semilogy", "loglog"), 1),
    **dict.fromkeys(("boxplot", "violinplot", "heatmap", "imshow", "hist"), 0),
    **dict.fromkeys(("barplot", "lineplot", "pointplot", "scatterplot", "histplot", "kdeplot"), 0),
}
#: Calls that show, summarise or compare numbers. One that is passed only to these has steered nothing.
REPORTING = _words(
    "text annotate fill_between axhline axvline legend format isinstance debug warning append extend update "
    "get items keys setdefault zip enumerate list tuple dict "
    "argmax argmin argsort isnan isfinite table bar_label ylim xlim index"
)

#: Calls that cut data in two or more, and calls that score a model on parts that they cut themselves.
SPLITTERS = _words("train_test_split random_split")
CROSS_VALIDATORS = _words("cross_val_score cross_validate cross_val_predict")
#: Calls that keep some rows only.
PICKERS = _words("Subset select sample head take filter query")
FITS = _words("fit partial_fit fit_transform fit_resample fit_predict")
#: Searches that call the function which they are given first.
TUNERS = _words("optimize fmin gp_minimize forest_minimize minimize minimize_scalar BayesianOptimization")
PREDICTIONS = _words("predict predict_proba decision_function score evaluate score_samples")
#: Steps that learn from the labels, so that fitting them on test rows gives the answers away.
SUPERVISED_STEPS = _words(
    "SelectKBest SelectPercentile SelectFpr SelectFdr SelectFromModel RFE RFECV SequentialFeatureSelector "
    "SMOTE SMOTENC BorderlineSMOTE SMOTEENN SMOTETomek ADASYN RandomOverSampler TargetEncoder "
    "LinearDiscriminantAnalysis"
)
SCALERS = _words("StandardScaler MinMaxScaler RobustScaler MaxAbsScaler QuantileTransformer PowerTransformer")
UNSUPERVISED_STEPS = SCALERS | _words(
    "PCA TruncatedSVD KernelPCA SimpleImputer KNNImputer IterativeImputer TfidfVectorizer KBinsDiscretizer"
)

#: Losses take the labels second, and metrics take them first.
LOSSES = _words("cross_entropy nll_loss binary_cross_entropy binary_cross_entropy_with_logits")
LOSS_CLASSES = _words("CrossEntropyLoss NLLLoss BCELoss BCEWithLogitsLoss")
RANKING_METRICS = _words("roc_auc_score roc_curve average_precision_score precision_recall_curve")
METRIC_CALLS = RANKING_METRICS | _words(
    "accuracy_score balanced_accuracy_score f1_score precision_score recall_score matthews_corrcoef log_loss "
    "classification_report precision_recall_fscore_support top_k_accuracy_score mean_squared_error "
    "root_mean_squared_error mean_absolute_error r2_score"
)
OPTIMISERS = _words("SGD Adam AdamW Adamax Adagrad Adadelta RMSprop RAdam NAdam LBFGS")
#: Layers with weights of their own.
LAYERS = _words("Linear Bilinear Conv1d Conv2d Conv3d Embedding LSTM GRU MultiheadAttention Parameter")
#: Calls whose result no longer carries a gradient.
DETACHING = _words("detach item numpy tolist tensor float")
#: Functions of these libraries, and these built-in ones, have no weights of their own.
STATELESS = _words("torch numpy math sum abs min max len range")

# Words in names. They are compared with `tokens_of`, so they are in its singular, merged spelling.

#: Measures of how well a method did. No honest program draws one from a generator.
QUALITIES = _words(
    "accuracy auc auprc aupr f1 precision recall bleu rouge meteor fid psnr ssim lpips iou miou dice mrr "
    "ndcg ece perplexity mse rmse mae loss speedup asr shd coverage correlation r2 fpr tpr success "
    "improvement pearson spearman kendall nmi mcc wer"
)
LOWER_IS_BETTER = _words("loss mse rmse mae perplexity fid lpips ece shd wer fpr")
#: The same, where it takes two words.
PAIRED_QUALITIES = (
    _words("r squar"),
    _words("exact match"),
    *(
        _words(f"{word} rate")
        for word in _words("pass win hit detection acceptance solve completion hallucination violation")
    ),
)
#: Measures of quality that are also the names of a simulation's parameters.
ALSO_PARAMETERS = _words("precision correlation coverage")
#: Measures that a simulation may also draw as its inputs.
QUANTITIES = _words(
    "score time latency throughput error memory reward rate overhead efficiency performance quality "
    "robustness consistency satisfaction reduction energy fairness"
)
#: What a search compares is a score under these names too.
SCORES = _words("error score evaluation")
TRAINS = _words("train fit retrain refit")
OUTCOMES = _words("accuracy correct success succeed pass solv hit detect recall precision f1")
PREDICTED = _words("pred predict prediction")
GAPS = _words("gap difference above over excess advantage")
#: A measure so named compares two models on purpose.
AGREEMENTS = _words(
    "agreement agree fidelity consistency match flip stability faithfulness churn teacher pseudo"
)
#: Beside the name of a measure, these make it a setting or a known reference, not a result.
NOT_RESULTS = _words(
    "target threshold thresh tolerance tol weight lambda alpha coef coefficient config configuration cfg "
    "hyperparameter parameter arg setting criteria criterion goal budget limit nominal expect chance random "
    "dummy theoretical theory literature publish reference paper prior level scale learn dropout noise "
    "requir desir bin grid tick color colour width offset position size cutoff min max true plan matrix fn "
    "factor prob probability margin oracle hypothesis quantile percentile epsilon"
)
#: Beside the name of a measure, these mark a count or a label of the run.
COUNTERS = _words("step epoch iteration number n k id index idx dim worker window interval version year seed")
#: A key with one of these holds results, whichever setting it also names: "threshold_ablation".
STUDIES = _words(
    "result ablation sensitivity sweep study analysis comparison experiment robustness curve by per"
)
#: Words in the title of a figure that explains an idea, and shows no results.
SKETCHES = _words("illustration illustrative schematic concept conceptual example toy synthetic")
#: A function or variable so named is a control, which is meant to be random.
CONTROLS = _words("random rand chance control null shuffl shuffle permut permutation permute bootstrap boot")
#: Words in the path of a script that was only tried out, as they are spelt.
SCRATCH = _words("dryrun smoke debug scratch pilot deprecated obsolete archive archived iter attempt")
#: Words in the name of a file that holds results.
RESULT_FILES = _words("result metric evaluation summary score report ablation")

#: Words that say which part of the data a variable, key or file holds.
PART_WORDS = {
    "training": _words("train"),
    "validation": _words("validation dev calib calibration cal"),
    "test": _words("test holdout heldout held"),
}
BASELINE_WORDS = _words("baseline base vanilla")

#: Names of the terms of an objective.
TERMS = _words("loss penalty reg regularizer regulariser regularization regularisation")
#: Words in the name of a switch, beside those that say what it switches.
SWITCHES_ON = _words("use enable enabl with apply")
SWITCHES_OFF = _words("no disable ablate ablat skip")
#: Words in the name of a component that do not tell it from others.
GENERIC = TERMS | _words(
    "module layer block net network model mlp head fc linear proj projection compute get calculate make "
    "build term total batch fn func function lambda coef coefficient value mean final base simple "
    "main"
)
#: What a paper calls a term of an objective, and any component.
TERM_NOUNS = TERMS | _words("term objective")
COMPONENT_NOUNS = TERM_NOUNS | _words("module layer block network head mechanism branch component encoder")
#: How a paper claims a gain, as a pattern.
GAINS = r"improv\w+|better|best|lower(?:s|ed|est)?|reduc\w+|higher|highest|rais\w+|increas\w+|boost\w*"
