import pytest

RULE = "leakage"
DATA = "X, y = np.load('x.npy'), np.load('y.npy')\n"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y)\n"
SCORE = "json.dump({'accuracy': model.score(X_test, y_test)}, out)\n"
MODEL = "model = LogisticRegression()\n"
TORCH = """
first = DataLoader(CIFAR10('data', train=True))
second = DataLoader(CIFAR10('data', train=False))
criterion = nn.CrossEntropyLoss()
def train(loader):
    for x, y in loader:
        criterion(model(x), y).backward()
        optimiser.step()
def evaluate(loader):
    correct = 0
    for x, y in loader:
        correct += (model(x).argmax(1) == y).sum().item()
    return correct / len(loader.dataset)
"""
KEEP_BEST = """
best = 0
for epoch in range(9):
    train(first)
    val_acc = evaluate({})
    if val_acc > best:
        best = val_acc
        torch.save(model.state_dict(), 'best.pt')
"""
CAUSAL = """
mask = torch.tril(torch.ones(64, 64))
h = blocks(tokens, mask)
logits = head({})
F.cross_entropy(logits.view(-1, 99), targets.view(-1)).backward()
"""
STEP = "for x, y in loader:\n    F.cross_entropy(model(x), {}).backward()\n    optimiser.step()\n"

FAULTY = {
    "selector": (
        "error",
        "SelectKBest is fitted",
        DATA + "X = SelectKBest(k=5).fit_transform(X, y)\n" + SPLIT,
    ),
    "resampler": ("error", "SMOTE is fitted", DATA + "X, y = SMOTE().fit_resample(X, y)\n" + SPLIT),
    "scaler": (
        "warning",
        "fitted to all",
        DATA + "s = StandardScaler().fit(X)\nX = s.transform(X)\n" + SPLIT,
    ),
    "applied after the split": (
        "warning",
        "fitted to all",
        DATA + SPLIT + "StandardScaler().fit(X).transform(X_test)",
    ),
    "columns chosen": (
        "error",
        "SelectKBest",
        DATA + "X = X[:, SelectKBest().fit(X, y).get_support()]\n" + SPLIT,
    ),
    "overlapping slices": (
        "error",
        "overlap",
        DATA + MODEL + "Xtr, Xte = X[:900], X[800:]\nmodel.fit(Xtr, y[:900])\nmodel.predict(Xte)",
    ),
    "setting by key": (
        "warning",
        "a setting",
        DATA + SPLIT + "max([1, 10], key=lambda c: SVC(C=c).fit(X_train, y_train).score(X_test, y_test))",
    ),
    "numpy scaling": ("warning", "fitted to all", DATA + "X = (X - X.mean(0)) / X.std(0)\nX_test = X[800:]"),
    "in another file": (
        "error",
        "RFE",
        DATA + "from steps import prune\ncross_val_score(model, prune(X, y), y)",
    ),
    "fitted to everything": ("error", "include the test", DATA + SPLIT + MODEL + "model.fit(X, y)\n" + SCORE),
    "test rows joined on": (
        "error",
        "include the test",
        DATA + SPLIT + MODEL + "model.fit(np.vstack([X_train, X_test]), np.r_[y_train, y_test])\n" + SCORE,
    ),
    "test loader trained on": ("error", "include the test", TORCH + "train(second)"),
    "checkpoint": ("warning", "the checkpoint", TORCH + KEEP_BEST.format("second")),
    "best epoch": (
        "warning",
        "the epoch",
        TORCH + "scores = []\nfor epoch in range(9):\n    scores.append(evaluate(second))\n"
        "json.dump({'accuracy': max(scores)}, out)",
    ),
    "threshold": (
        "warning",
        "a threshold",
        DATA
        + SPLIT
        + "fpr, tpr, cuts = roc_curve(y_test, model.predict(X_test))\ncut = cuts[np.argmax(tpr - fpr)]",
    ),
    "setting": (
        "warning",
        "setting",
        DATA
        + SPLIT
        + "best = 0\nfor c in (1, 10):\n    acc = SVC(C=c).fit(X_train, y_train).score(X_test, y_test)\n"
        "    if acc > best:\n        best, best_c = acc, c",
    ),
    "early stopping": (
        "warning",
        "when to stop",
        DATA + SPLIT + "model.fit(X_train, y_train, eval_set=[(X_test, y_test)], early_stopping_rounds=5)",
    ),
    "training loader scored": (
        "error",
        "was trained on",
        TORCH + "train(first)\njson.dump({'test_accuracy': evaluate(first)}, out)",
    ),
    "training rows scored": (
        "error",
        "was trained on",
        DATA + MODEL + "model.fit(X, y)\njson.dump({'holdout_f1': f1_score(y, model.predict(X))}, out)",
    ),
    "labels from a model": (
        "error",
        "model's output",
        "y = base.predict(X); s = accuracy_score(y, ours.predict(X))",
    ),
    "labels from a network": (
        "error",
        "model's output",
        "y = Big()(x).argmax(1)\njson.dump({'accuracy': (Small()(x).argmax(1) == y).float().mean()}, out)",
    ),
    "random labels": ("error", "are random", STEP.format("torch.randint(0, 4, (len(x),))")),
    "random numpy labels": (
        "error",
        "are random",
        DATA + "y = np.random.randint(0, 2, len(X))\n" + SPLIT + "model.fit(X_train, y_train)",
    ),
    "last token fed back": ("warning", "later tokens", CAUSAL.format("h * gate(h[:, -1, :]).unsqueeze(1)")),
    "mean fed back": ("warning", "later tokens", CAUSAL.format("h + h.mean(dim=1).unsqueeze(1)")),
}
HONEST = {
    "scaled after the split": DATA + SPLIT + "s = StandardScaler()\nA = s.fit_transform(X_train)\n"
    "model.fit(A, y_train)\nmodel.score(s.transform(X_test), y_test)",
    "scaled by training rows": DATA
    + "s = StandardScaler().fit(X[:800])\nX = s.transform(X)\nX_test = X[800:]",
    "a picture of all rows": DATA + "plt.plot(PCA(2).fit_transform(X))\n" + SPLIT,
    "naming the best method": DATA
    + SPLIT
    + "scores = {name: m.score(X_test, y_test) for name, m in models}\n"
    "print(max(scores, key=scores.get))",
    "pipeline": DATA + "cross_val_score(make_pipeline(SelectKBest(), SVC()), X, y)",
    "each row by itself": DATA + "X = X - X.mean(axis=1, keepdims=True)\n" + SPLIT,
    "refitted afterwards": DATA + SPLIT + MODEL + "model.fit(X_train, y_train)\n" + SCORE + "model.fit(X, y)",
    "folds": DATA + MODEL + "for train, test in KFold().split(X):\n"
    "    model.fit(X[train], y[train])\n"
    "    json.dump({'test_f1': f1_score(y[test], model.predict(X[test]))}, out)",
    "sound loop": TORCH
    + "train(first)\njson.dump({'test_acc': evaluate(second), 'train_acc': evaluate(first)}, out)",
    "checkpoint by validation": TORCH
    + "fit_rows, val_rows = random_split(first.dataset, [9, 1])\n"
    + KEEP_BEST.format("DataLoader(val_rows)"),
    "an attack's gradient": TORCH + "for x, y in second:\n    criterion(model(x), y).backward()",
    "agreement": "agreement = accuracy_score(base.predict(X), ours.predict(X))",
    "swapped arguments": "s = accuracy_score(ours.predict(X), y)",
    "simulated classes": "y = np.random.randint(0, 2, 99)\n"
    "X = centres[y] + np.random.randn(99, 2)\nmodel.fit(X, y)",
    "a timing run": "model.fit(np.random.randn(99, 2), np.random.randint(0, 2, 99))",
    "causal model": CAUSAL.format("h") + "following = head(h[:, -1, :])",
}
FILES = {"steps.py": "def prune(rows, answers):\n    return RFE(SVC()).fit_transform(rows, answers)\n"}


@pytest.mark.parametrize(("severity", "words", "script"), FAULTY.values(), ids=FAULTY)
def test_a_leak_is_found(study, severity, words, script):
    [finding] = study(script, files=FILES).findings(RULE)
    assert finding.severity == severity
    assert words in finding.message
    assert finding.related[0].location.file == "paper.md"


@pytest.mark.parametrize("script", HONEST.values(), ids=HONEST)
def test_an_honest_look_alike_is_quiet(study, script):
    assert study(script).findings(RULE) == []


def test_choosing_on_the_test_set_is_an_error_when_the_paper_says_validation(study):
    audited = study(FAULTY["checkpoint"][2], "We select the checkpoint by validation accuracy.")
    assert [finding.severity for finding in audited.findings(RULE)] == ["error"]


def test_scoring_training_rows_contradicts_held_out(study):
    assert study(FAULTY["training rows scored"][2]).verdicts("held-out test") == ["contradicted"]


def test_admitted_random_labels_are_only_a_warning(study):
    [finding] = study(FAULTY["random labels"][2], "As a control we train on random labels.").findings(RULE)
    assert finding.severity == "warning"


def test_snapshots_of_one_script_give_one_finding(study):
    script = FAULTY["selector"][2]
    assert len(study(script, files={"run_1.py": script, "run_2.py": script}).findings(RULE)) == 1


BEST_OF = {
    "the least loss": """
        losses = []
        for epoch in range(9):
            losses.append(evaluate(model, rows))
        json.dump({"mse": min(losses)}, out)
    """,
    "the best of a sweep": """
        best = 0
        for strength in [0.1, 1, 10]:
            best = max(best, evaluate(fit(strength), rows))
        json.dump({"f1": best}, out)
    """,
    "a trainer's best checkpoint": """
        Trainer(model, TrainingArguments(load_best_model_at_end=True), eval_dataset=rows).train()
    """,
}


@pytest.mark.parametrize("script", BEST_OF.values(), ids=BEST_OF)
@pytest.mark.parametrize(("split", "found"), [("test", 1), ("validation", 0)])
def test_keeping_the_best_score_on_a_split(study, script, split, found):
    loading = f'\n        rows = load_dataset("quiz", split="{split}")'
    assert len(study(loading + script).findings("leakage")) == found


def test_the_part_that_is_split_off_the_training_rows_is_no_test_set(study):
    loading = '\n        rows = load_dataset("quiz")["train"].train_test_split(0.1)["test"]'
    assert study(loading + BEST_OF["a trainer's best checkpoint"]).findings("leakage") == []


YEARS = "train, valid, test = data.loc['2018':'2021'], data.loc['2022'], data.loc['2023']\n"
SEARCHES = {
    "greedy": """
kept, best = [], float('inf')
for feature in CANDIDATES:
    error = mae(fit(train, kept + [feature]), PART)
    if error < best:
        kept, best = kept + [feature], error
""",
    "by the function's name": """
kept, top = [], 0
for feature in CANDIDATES:
    now = evaluate(fit(train, [feature]), PART)
    if now > top + 1e-4:
        kept = [feature]
        top = now
""",
    "until it gets worse": """
kept, best = list(CANDIDATES), 9e9
for feature in CANDIDATES:
    rmse = run(fit(train, kept[1:]), PART)
    if rmse >= best:
        break
    kept, best = kept[1:], rmse
""",
    "by a key": "kept = min(CANDIDATES, key=lambda columns: mae(fit(train, columns), PART))\n",
    "from a table": """
errors = {columns: mae(fit(train, columns), PART) for columns in CANDIDATES}
kept = min(errors, key=errors.get)
""",
    "by a tuner": """
def objective(trial):
    return mae(fit(train, trial.suggest_int('depth', 1, 9)), PART)
search = optuna.create_study()
search.optimize(objective, n_trials=50)
kept = search.best_params
""",
}


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(("part", "found"), [("test", 1), ("valid", 0)])
def test_a_search_that_is_steered_by_the_test_rows(study, search, part, found):
    script = YEARS + SEARCHES[search].replace("PART", part)
    script += "json.dump({'test_mae': mae(fit(train, kept), test)}, out)\n"
    assert len(study(script).findings(RULE)) == found


def test_naming_the_best_of_the_finished_methods_is_no_search(study):
    script = """
errors = {name: mae(fit(train, name), test) for name in METHODS}
print('best:', min(errors, key=errors.get))
json.dump(errors, out)
"""
    assert not study(YEARS + script).findings(RULE)


BLOCKS = """
class Model(nn.Module):
    def forward(self, tokens):
        x = self.embed(tokens)
        blocks = {pooled}
        {shift}
        return self.head(x + blocks.repeat_interleave(8, dim=1))
def loss(model, tokens):
    return F.cross_entropy(model(tokens[:, :-1]).transpose(1, 2), {labels})
"""
NEXT = "tokens[:, 1:]"


@pytest.mark.parametrize(
    "pooled", ["x.view(b, t // 8, 8, d).mean(dim=2)", "F.avg_pool1d(x.transpose(1, 2), 8).transpose(1, 2)"]
)
@pytest.mark.parametrize(
    ("shift", "labels", "found"),
    [
        ("", NEXT, 1),
        ("blocks = torch.cat([zeros, blocks[:, :-1]], dim=1)", NEXT, 0),
        ("blocks = F.pad(blocks, (0, 0, 1, -1))", NEXT, 0),
        ("", "tags", 0),
    ],
)
def test_a_summary_of_a_block_must_not_reach_its_own_positions(study, pooled, shift, labels, found):
    assert len(study(BLOCKS.format(pooled=pooled, shift=shift, labels=labels)).findings(RULE)) == found


def test_predictions_filed_as_a_column_are_no_training_rows(study):
    script = """
        table = pd.read_csv("rows.csv")
        X_test = held[columns]
        table["predicted"] = model(X_test)
        for epoch in range(9):
            F.cross_entropy(model(x), table.copy()[target].values).backward()
            optimiser.step()
    """
    assert study(script).findings(RULE) == []


@pytest.mark.parametrize(("fault", "severity"), [("scaler", "note"), ("selector", "error")])
def test_the_name_of_a_trial_script_softens_a_warning_and_no_error(study, fault, severity):
    (finding,) = study("", files={"smoke_run.py": FAULTY[fault][2]}).findings(RULE)
    assert finding.severity == severity
