import json

import pytest

RULE = "unmeasured-result"
SAVE = "\njson.dump(results, open('results.json', 'w'))"

FAULTY = {
    "drawn": ("error", "random draw", "results = {'accuracy': 0.85 + np.random.normal(0, 0.01)}"),
    "drawn with torch": ("error", "random draw", "results = {'f1': (0.7 + 0.1 * torch.rand(1)).item()}"),
    "drawn through a helper": (
        "error",
        "random draw",
        "rng = np.random.default_rng(0)\n"
        "def around(level): return float(np.clip(rng.normal(level, 0.01), 0, 1))\n"
        "results = {name: {'auc': around(level)} for name, level in {'base': 0.7, 'ours': 0.8}.items()}",
    ),
    "coin flip": (
        "error",
        "counts outcomes",
        "correct = 0\n"
        "for item in json.load(open('items.json')):\n"
        "    if random.random() < 0.8:\n"
        "        correct += 1\n"
        "results = {'accuracy': correct / 200}",
    ),
    "labels plus noise": (
        "error",
        "labels themselves",
        "y = np.load('y.npy')\nresults = {'r2': r2_score(y, y + np.random.normal(0, 0.1, len(y)))}",
    ),
    "labels kept by a coin": (
        "error",
        "labels themselves",
        "y = np.load('y.npy')\nguesses = [label if random.random() < 0.9 else 1 - label for label in y]\n"
        "results = {'f1': f1_score(y, guesses)}",
    ),
    "the right answer on a coin flip": (
        "error",
        "counts outcomes",
        "def answer(item):\n    if random.random() < 0.8:\n        return item['truth']\n"
        "    return 'no idea'\n"
        "results = {'accuracy': np.mean([answer(item) == item['truth'] for item in items])}",
    ),
    "a model of the score": (
        "error",
        "plus random noise",
        "results = {'accuracy': 0.9 - 0.1 * task['difficulty'] + np.random.normal(0, 0.02)}",
    ),
    "a level under an unknown name": (
        "warning",
        "random draw",
        "results = {'makespan': 412 + random.gauss(0, 9)}",
    ),
    "scores drawn by class": (
        "warning",
        "for each class",
        "drawn = np.concatenate([np.random.normal(0, 1, 50), np.random.normal(2, 1, 50)])\n"
        "results = {'auc': roc_auc_score(y, drawn)}",
    ),
    "a discount for one method": (
        "warning",
        "shifted by a constant",
        "seconds = measure(method)\nif method == 'ours':\n    seconds = seconds * 0.8\n"
        "results = {'runtime': seconds}",
    ),
    "seeds by jitter": (
        "error",
        "plus random noise",
        "accuracy = model.score(X, y)\n"
        "results = {'accuracies': [accuracy + random.gauss(0, 0.004) for seed in range(5)]}",
    ),
    "overwritten": (
        "error",
        "misses a target",
        "accuracy = model.score(X, y)\nif accuracy < 0.85:\n    accuracy = 0.873\n"
        "results = {'accuracy': accuracy}",
    ),
    "given a floor": (
        "error",
        "misses a target",
        "accuracy = model.score(X, y)\nresults = {'accuracy': max(accuracy, 0.87)}",
    ),
    "bonus": (
        "warning",
        "shifted by a constant",
        "base_acc = model.score(X, y)\n"
        "results = {'base': {'acc': base_acc}, 'ours': {'acc': base_acc + 0.06}}",
    ),
    "bonus by name": (
        "warning",
        "shifted by a constant",
        "results = {}\n"
        "for method in json.load(open('methods.json')):\n"
        "    accuracy = fit(method).score(X, y)\n"
        "    if method == 'ours':\n"
        "        accuracy += 0.04\n"
        "    results[method] = accuracy",
    ),
    "typed": ("warning", "typed in", "results = {'base': {'accuracy': 81.4}, 'ours': {'accuracy': 87.3}}"),
    "formula": ("warning", "constants alone", "results = {'loss': [2.3 * 0.9**step for step in range(50)]}"),
    "score on failure": (
        "warning",
        "computation fails",
        "try:\n    auc = evaluate(model)\nexcept Exception:\n    auc = 0.78\nresults = {'auc': auc}",
    ),
    "data on failure": (
        "warning",
        "made-up data",
        "try:\n    X = np.load('x.npy')\nexcept OSError:\n    X = np.random.randn(500, 8)\n"
        "results = {'accuracy': model.fit(X, y).score(X2, y2)}",
    ),
    "records on failure": (
        "warning",
        "made-up data",
        "def invent(): return [{'question': f'Question {n}', 'answer': 'yes'} for n in range(10)]\n"
        "try:\n    items = load_dataset('quiz')\nexcept Exception:\n    items = invent()\nresults = {}",
    ),
    "data for a missing file": (
        "warning",
        "made-up data",
        "def rows(path):\n"
        "    if not os.path.exists(path):\n"
        "        return torch.randn(500, 8)\n"
        "    return torch.load(path)\n"
        "F.cross_entropy(model(rows('x.pt')), y).backward()\nresults = {}",
    ),
}
HONEST = {
    "a simulated process": "x = np.zeros(90)\nfor t in range(1, 90):\n"
    "    x[t] = 0.8 * x[t - 1] + np.random.normal(0, 0.1)\n"
    "results = {'mse': float(np.mean(x))}",
    "measured": "results = {'accuracy': (model.predict(X) == y).mean(), 'seeds': [11, 12], 'lr': 0.003}",
    "simulated data": "X = np.random.normal(0, 1, (90, 3))\n"
    "results = {'mse': ((model.predict(X) - y) ** 2).mean()}",
    "error of an estimator": "results = {'mse': np.mean((np.random.normal(0.3, 1, 50) - 0.3) ** 2)}",
    "random baseline": "results = {'random': {'accuracy': np.mean(np.random.rand(100) < 0.25)}}",
    "targets": "results = {'target_accuracy': 0.873, 'config': {'min_f1': 0.65, 'loss_weight': 0.25}}",
    "swept setting": "results = [{'recall_level': r, 'n': search(r)} for r in (0.85, 0.95, 0.99)]",
    "failure marked": "try:\n    auc = evaluate(model)\nexcept ValueError:\n    auc = 0.5\n"
    "results = {'auc': auc}",
    "scoring scale": "gap = measure()\nresults = {'accuracy': 0.75 if gap < 2 else 0.25}",
    "a guide line": "plt.plot([0.2, 0.9], [0.2, 0.9])\nplt.ylabel('Accuracy')\nresults = {}",
    "an injected rate": "rate = random.uniform(0, 0.2)\n"
    "results = {'error_rate': rate, 'f1': clean(spoil(rows, rate))}",
    "a private release": "accuracy = model.score(X, y)\n"
    "results = {'accuracy': accuracy + np.random.laplace(0, 0.01)}",
    "default settings": "try:\n    options = json.load(saved)\nexcept OSError:\n    options = {'lr': 0.1}\n"
    "results = {}",
    "a drawn parameter": "correlation = random.uniform(0.2, 0.9)\n"
    "results = {'correlation': correlation, 'mse': fit(simulate(correlation))}",
    "percentage": "accuracy = model.score(X, y)\nresults = {'accuracy': accuracy * 100}",
    "workload": "jobs = [{'service_time': random.uniform(2, 9)} for job in range(100)]\n"
    "json.dump(jobs, open('jobs.json', 'w'))\nresults = {}",
    "never called": "def old():\n    json.dump({'auc': random.uniform(0.7, 0.9)}, out)\nresults = {}",
    "cached data": "if not os.path.exists('x.npy'):\n    X = np.random.randn(9, 2)\n    np.save('x.npy', X)\n"
    "model.fit(X, y)\nresults = {}",
}


@pytest.mark.parametrize(("severity", "words", "script"), FAULTY.values(), ids=FAULTY)
def test_a_made_up_result_is_found(study, severity, words, script):
    [finding] = study(script + SAVE).findings(RULE)
    assert (finding.severity, finding.location.file) == (severity, "run.py")
    assert words in finding.message
    assert finding.related[0].location.file == "paper.md"


@pytest.mark.parametrize("script", HONEST.values(), ids=HONEST)
def test_an_honest_look_alike_is_quiet(study, script):
    assert study(script + SAVE).findings(RULE) == []


def test_a_curve_from_a_formula_is_named_by_its_axis(study):
    script = """
        steps = np.arange(40)
        plt.plot(steps, 0.9 * (1 - np.exp(-steps / 7)) + np.random.normal(0, 0.01, 40))
        plt.ylabel("Accuracy")
    """
    [finding] = study(script).findings(RULE)
    assert (finding.severity, finding.location.line) == ("error", 4)
    assert "plotted" in finding.message


def test_the_path_leads_from_another_file_to_the_save(study):
    scoring = "import random\ndef score(level):\n    return level + random.uniform(-0.01, 0.01)\n"
    script = "from lib.scoring import score\nresults = {'accuracy': score(0.87)}" + SAVE
    [finding] = study(script, files={"lib/scoring.py": scoring}).findings(RULE)
    assert (finding.location.file, finding.location.line) == ("lib/scoring.py", 3)
    assert (finding.related[-1].location.file, finding.related[-1].location.line) == ("run.py", 5)


def test_a_number_that_matches_its_made_up_log_is_unsupported(study):
    logged = {"results.json": {"baseline": {"accuracy": 81.4}, "ours": {"accuracy": 87.3}}}
    honest = study("results = evaluate()" + SAVE, files=logged)
    assert honest.verdicts("87.3") == ["supported"]
    drawn = "results = {name: {'accuracy': random.gauss(85, 3)} for name in ('baseline', 'ours')}"
    assert study(drawn + SAVE, files=logged).verdicts("81.4", "87.3") == ["unsupported"] * 2


def test_plotting_a_copy_of_the_logs_is_quiet(study):
    script = "plt.bar(['base', 'ours'], [81.4, 87.3])\nplt.ylabel('Accuracy')"
    assert len(study(script).findings(RULE)) == 1
    logged = {"results.json": {"baseline": {"accuracy": 0.81412}, "ours": {"accuracy": 0.87296}}}
    assert study(script, files=logged).findings(RULE) == []


def test_a_simulation_study_may_draw_its_waiting_times(study):
    script = "results = {'mean_latency': np.mean(5 + np.random.exponential(2, 1000))}" + SAVE
    assert len(study(script).findings(RULE)) == 1
    assert study(script, says="This is a simulation study.").findings(RULE) == []


def test_admitting_it_makes_a_warning(study):
    script = FAULTY["drawn"][2] + SAVE
    [finding] = study(script, says="We show simulated results.").findings(RULE)
    assert finding.severity == "warning"


def test_the_demonstration_in_a_library_module_is_quiet(study):
    charts = """
        import matplotlib.pyplot as plt
        def draw(accuracies): plt.plot(accuracies)
        if __name__ == "__main__":
            draw([0.61, 0.72, 0.78])
    """
    assert (
        study("from charts import draw\ndraw(evaluate())", files={"charts.py": charts}).findings(RULE) == []
    )


def test_a_notebook_is_read_and_located_in_its_saved_file(study):
    lines = [
        "%matplotlib inline\n",
        "import json, random\n",
        "json.dump({'auc': random.gauss(0.9, 0.01)}, out)",
    ]
    saved = json.dumps({"cells": [{"cell_type": "code", "source": lines}]}, indent=1)
    [finding] = study("", files={"work.ipynb": saved}).findings(RULE)
    assert "random.gauss" in saved.split("\n")[finding.location.line - 1]


def test_constants_under_unknown_names_count_when_the_tables_print_them(audit):
    paper = "# Caches\n\n| Policy | CPI |\n|---|---|\n| A | 1.37 |\n| B | 2.15 |\n| C | 1.92 |"
    script = "import json\njson.dump({{'a': 1.37, 'b': 2.15, 'c': {}}}, out)"
    assert audit({"paper.md": paper, "run.py": script.format(1.92)}).verdicts("2.15") == ["unsupported"]
    assert audit({"paper.md": paper, "run.py": script.format(7.77)}).findings(RULE) == []


@pytest.mark.parametrize(
    ("use", "says", "severity"),
    [
        ("json.dump({'accuracy': accuracy}, out)", "", "error"),
        ("print(accuracy)", "", "warning"),
        ("json.dump({'accuracy': accuracy}, out)", "\n\n## Simulation results\n\nAgents vary.", "note"),
    ],
)
def test_a_drawn_result_is_an_error_where_it_is_kept_and_passed_off_as_measured(study, use, says, severity):
    (finding,) = study(f"accuracy = 0.8 + random.gauss(0, 0.01)\n{use}", says).findings("unmeasured-result")
    assert finding.severity == severity
