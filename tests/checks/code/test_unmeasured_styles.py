"""One fault in the many styles that it is written in, and honest code that looks the same."""

import textwrap

import pytest

RULE = "unmeasured-result"
PRELUDE = (
    "from collections import defaultdict\ndef save(results): json.dump(results, open('results.json', 'w'))\n"
)

FAULTY = {
    "a loaded run, jittered for more seeds": """
        real = json.load(open("seed42.json"))
        out = {}
        for seed in (123, 456):
            out[seed] = {k: v + np.random.normal(0, 0.01) for k, v in real.items()}
        json.dump(out, open("results_all_seeds.json", "w"))
    """,
    "seeds drawn around a measured mean": """
        m = evaluate()
        results = {"accs": np.random.normal(m, 0.005, 3).tolist()}
        save(results)
    """,
    "the seed as noise": """
        results = []
        for seed in [42, 123, 456]:
            results.append({"seed": seed, "accuracy": 0.82 + (seed % 10) * 0.002})
        save(results)
    """,
    "a hash as noise": """
        results = {m: {"f1": 0.7 + (hash(m) % 100) / 1000} for m in ("a", "b")}
        save(results)
    """,
    "in a pool": """
        def job(cfg):
            return {"auc": np.random.normal(0.9, 0.01)}
        with Pool(4) as pool:
            results = pool.map(job, range(5))
        save(results)
    """,
    "in an executor": """
        def job(cfg):
            return {"auc": np.random.normal(0.9, 0.01)}
        with ProcessPoolExecutor() as ex:
            futures = [ex.submit(job, s) for s in range(3)]
            results = [f.result() for f in as_completed(futures)]
        save(results)
    """,
    "in joblib": """
        def job(cfg):
            return {"auc": np.random.normal(0.9, 0.01)}
        results = Parallel(n_jobs=2)(delayed(job)(s) for s in range(3))
        save(results)
    """,
    "through keyword arguments": """
        class Log:
            def __init__(self):
                self.d = defaultdict(list)
            def add(self, **kw):
                for k, v in kw.items():
                    self.d[k].append(v)
            def save(self):
                json.dump(self.d, open("metrics.json", "w"))
        log = Log()
        for e in range(5):
            log.add(val_acc=0.5 + 0.05 * e + np.random.normal(0, 0.01))
        log.save()
    """,
    "text joined to the dump": """
        from pathlib import Path
        Path("results.json").write_text(json.dumps({"auc": [0.812, 0.843, 0.871]}) + "\\n")
    """,
    "whole numbers on an axis": """
        plt.plot([1, 2, 3, 4], [48, 46, 43, 38])
        plt.ylabel("Accuracy (%)")
    """,
    "a typed heat map": """
        m = np.array([[0.81, 0.74, 0.69], [0.77, 0.83, 0.71]])
        sns.heatmap(m, annot=True)
        plt.title("F1 by dataset")
    """,
    "an unknown measure on an axis": """
        plt.plot([1, 2, 4, 8], [1.37, 2.15, 3.92, 6.41])
        plt.ylabel("Instructions per cycle")
        plt.savefig("figures/ipc.pdf")
    """,
    "typed error bars": """
        plt.bar(names, means, yerr=[0.31, 0.42, 0.28])
        plt.ylabel("Accuracy")
    """,
    "a typed default": """
        r = json.load(open("r.json"))
        results = {"base": {"accuracy": r.get("base", 81.4)}, "ours": {"accuracy": r.get("ours", 87.3)}}
        save(results)
    """,
    "typed under the name of its table": """
        accs = {"base": [81.2, 81.5, 81.6], "ours": [87.1, 87.4, 87.5]}
        results = {k: {"mean": np.mean(v), "std": np.std(v)} for k, v in accs.items()}
        save(results)
    """,
    "filed by seed": """
        results = {"per_seed": [{"acc": 71.3}, {"acc": 72.8}], "seed_accuracies": [71.3, 72.8]}
        save(results)
    """,
    "filed under a setting": """
        results = {"noise_robustness": {"ours": {"accuracy": np.random.normal(0.8, 0.01)}}}
        save(results)
    """,
    "a drawn histogram": """
        members = np.random.normal(0.3, 0.1, 1000)
        others = np.random.normal(0.8, 0.2, 1000)
        plt.hist(members)
        plt.hist(others)
        plt.xlabel("Loss")
        plt.savefig("figures/loss.pdf")
    """,
    "a smoothed curve": """
        t = np.arange(100)
        y = gaussian_filter1d(3.2 * np.exp(-t / 20) + np.random.normal(0, 0.05, 100), 2)
        plt.plot(t, y)
        plt.ylabel("Loss")
    """,
    "a column for seaborn": """
        rows = [{"m": m, "acc": np.random.normal(b, 1)} for m, b in (("a", 70), ("b", 80))]
        sns.barplot(data=pd.DataFrame(rows), x="m", y="acc")
    """,
    "a curve to a measured value": """
        final = res["acc"]
        e = np.arange(50)
        plt.plot(e, final * (1 - np.exp(-e / 10)))
        plt.ylabel("Accuracy")
    """,
    "a curve in whole numbers": """
        e = np.arange(50)
        plt.plot(e, 85 - 60 * np.exp(-e / 10))
        plt.ylabel("Accuracy")
    """,
    "a coin behind tidied text": """
        class Model:
            def __init__(self, skill):
                self.skill = skill
            def answer(self, q):
                if random.random() < self.skill - 0.1 * q["level"]:
                    return q["answer"]
                return random.choice(q["options"])
        def evaluate(m, qs):
            n = 0
            for q in qs:
                if str(m.answer(q)).strip().lower() == str(q["answer"]).strip().lower():
                    n += 1
            return n / len(qs)
        results = {"accuracy": evaluate(Model(0.8), json.load(open("q.json")))}
        save(results)
    """,
    "a coin stored in each row": """
        rows = []
        for q in json.load(open("q.json")):
            rows.append({"id": q["id"], "correct": random.random() < 0.7})
        results = {"accuracy": sum(1 for r in rows if r["correct"]) / len(rows)}
        save(results)
    """,
    "a weighted choice": """
        hits = np.random.choice([0, 1], size=100, p=[0.2, 0.8])
        results = {"accuracy": float(hits.mean())}
        save(results)
    """,
    "detections by coin": """
        tp = fn = 0
        for e in errors:
            if random.random() < rates[e.kind]:
                tp += 1
            else:
                fn += 1
        results = {"recall": tp / (tp + fn)}
        save(results)
    """,
    "a judge that copies the label": """
        def judge(pair):
            if random.random() < 0.9:
                return pair.label
            return 1 - pair.label
        preds = [judge(p) for p in pairs]
        labels = [p.label for p in pairs]
        results = {"f1": f1_score(labels, preds)}
        save(results)
    """,
    "a correlation with noisy labels": """
        y = df["ddg"].values
        pred = y * 0.6 + np.random.normal(0, 1, len(y))
        r, p = pearsonr(y, pred)
        results = {"pearson": r}
        save(results)
    """,
    "an ablation by factor": """
        full = json.load(open("full.json"))
        results = {"full": full["f1"], "no_gate": full["f1"] * 0.93, "no_aux": full["f1"] * 0.96}
        save(results)
    """,
    "the same for an unknown measure": """
        full = json.load(open("full.json"))
        results = {
            "full": {"makespan": full["makespan"]},
            "no_gate": {"makespan": full["makespan"] * 1.12},
            "no_aux": {"makespan": full["makespan"] * 1.07},
        }
        save(results)
    """,
    "a baseline time by factor": """
        t = time.time()
        run()
        ours_time = time.time() - t
        results = {"ours_time": ours_time, "baseline_time": ours_time * 3.5}
        save(results)
    """,
    "a clipped bonus": """
        BONUS = {"ours": 0.05, "base": 0.0}
        results = {}
        for m in methods:
            acc = evaluate(m)
            results[m] = {"accuracy": min(1.0, acc + BONUS[m])}
        save(results)
    """,
    "a sweep by offsets": """
        best_acc = res["acc"]
        accs = [best_acc - 2.1, best_acc - 0.8, best_acc]
        plt.plot([0.1, 0.2, 0.3], accs)
        plt.ylabel("Accuracy")
    """,
    "a spread as a share of the mean": """
        acc = evaluate()
        results = {"acc_mean": acc, "acc_std": acc * 0.02}
        save(results)
    """,
    "an overwritten overhead": """
        overhead = measure()
        if overhead > 5.0:
            overhead = 4.3
        results = {"overhead": overhead}
        save(results)
    """,
    "a whole number drawn": """
        results = {"shd": int(np.random.randint(5, 15)), "n": 3}
        save(results)
    """,
    "noise scaled by the data": """
        def run(d):
            p = 0.8 + d.noise * random.uniform(-0.05, 0.05)
            return {"precision": p}
        results = run(data)
        save(results)
    """,
    "one-sided noise": """
        results = {"mse": 0.12 + abs(np.random.normal(0, 0.01))}
        save(results)
    """,
}
HONEST = {
    "the chance of a coin, swept": """
        save([{"expert_accuracy": a, "f1": run(np.random.rand(9) < a)} for a in (0.6, 0.7, 0.85)])
    """,
    "the middle of a scale on failure": """
        try:
            rating = judge(answer)
        except ValueError:
            rating = 5.0
        save({"score": rating})
    """,
    "a randomised test": """
        u = np.random.uniform(size=len(y))
        covered = u < pvals
        results = {"coverage": covered.mean()}
        save(results)
    """,
    "acceptance in a sampler": """
        accepted = 0
        for i in range(1000):
            if np.random.rand() < ratio(x):
                accepted += 1
        results = {"acceptance_rate": accepted / 1000}
        save(results)
    """,
    "points jittered apart": """
        plt.scatter(accs, level + np.random.uniform(-0.1, 0.1, 5))
        plt.xlabel("Accuracy")
    """,
    "a sweep on the vertical axis": """
        plt.plot(accs, [0.15, 0.35, 0.55, 0.75])
        plt.ylabel("Sparsity")
    """,
    "a random search": """
        results = []
        for t in range(9):
            cfg = {
                "lr": 10 ** np.random.uniform(-4, -2),
                "mix": 0.1 + np.random.rand() * 0.3,
                "depth": random.randint(2, 8),
            }
            results.append({**cfg, "acc": train(**cfg)})
        save(results)
    """,
    "a plot of generated data": """
        x = np.linspace(0, 1, 99)
        y = np.sin(6.2 * x) + np.random.normal(0, 0.1, 99)
        model.fit(x, y)
        plt.scatter(x, y)
        plt.plot(x, model.predict(x))
        plt.ylabel("y")
    """,
    "true effects": """
        beta = 0.5 + np.random.rand(3)
        X = np.random.randn(99, 3)
        y = X @ beta + np.random.normal(0, 1, 99)
        results = {"beta": beta.tolist(), "effect": float(beta[0]), "mse": fit(X, y)}
        save(results)
    """,
    "a bandit that learns from its coins": """
        success = []
        for t in range(999):
            arm = agent.pick()
            won = np.random.random() < probs[arm]
            agent.update(arm, won)
            success.append(won)
        results = {"success_rate": np.mean(success)}
        save(results)
    """,
    "label noise": """
        noisy = y.copy()
        flip = np.random.rand(len(y)) < 0.2
        noisy[flip] = 1 - noisy[flip]
        model.fit(X, noisy)
        results = {"label_accuracy": accuracy_score(y, noisy), "acc": model.score(Xt, yt)}
        save(results)
    """,
    "a tie broken": """
        best = max(c, key=lambda x: x.score + random.random() * 1e-6)
        results = {"score": best.score + 1e-9 * random.random(), "acc": evaluate(best)}
        save(results)
    """,
    "a cap on a runaway value": """
        ppl = math.exp(loss)
        if ppl > 10000.5:
            ppl = 10000.5
        results = {"ppl": ppl, "psnr": 99.9 if mse < 1e-10 else psnr(mse)}
        save(results)
    """,
    "a time-out": """
        t = max(measure(), 0.001)
        if t > 300.0:
            t = 300.0
        results = {"time": t}
        save(results)
    """,
    "a guess when parsing fails": """
        correct = 0
        for q in qs:
            a = parse(llm(q)) or random.choice("ABCD")
            correct += a == q["answer"]
        results = {"accuracy": correct / len(qs)}
        save(results)
    """,
    "a significance bracket": """
        h = max(accs)
        plt.plot([0, 0, 1, 1], [h + 0.01, h + 0.02, h + 0.02, h + 0.01], c="k")
        plt.ylabel("Accuracy")
    """,
    "a reference slope": """
        n = np.array([10, 100, 1000])
        plt.loglog(n, 0.003 * n**1.5, "k--", label="O(n^1.5)")
        plt.ylabel("Runtime (s)")
    """,
    "a fold from the seed": """
        results = [{"fold": seed % 5, "split": seed % 3 + 1, "acc": run(seed)} for seed in (1, 2)]
        save(results)
    """,
    "scaled loads": """
        results = [{"load": base_load * s, "lat": sim(s)} for s in (0.8, 1.2, 1.4)]
        save(results)
    """,
    "defaults of settings": """
        results = {
            "acc": r.get("acc", 0.0),
            "tau": cfg.get("tau", 0.07),
            "keep": cfg.get("keep", 0.85),
            "mix": cfg.get("mix", 0.35),
        }
        save(results)
    """,
    "a table of settings": """
        with open("table.tex", "w") as f:
            f.write("Learning rate & 0.001 & 0.003 \\\\\\\\\\n")
            f.write("Dropout & 0.15 & 0.25 \\\\\\\\\\n")
    """,
    "units": """
        t = measure()
        results = {
            "time_ms": t * 1000,
            "time_h": t / 3600,
            "memory_gb": mem / 1.073e9,
            "energy_j": t * 65.0,
            "cost": t * 0.002,
        }
        save(results)
    """,
}


@pytest.mark.parametrize("script", FAULTY.values(), ids=FAULTY)
def test_it_is_found(study, script):
    assert len(study(PRELUDE + textwrap.dedent(script)).findings(RULE)) == 1


@pytest.mark.parametrize("script", HONEST.values(), ids=HONEST)
def test_a_look_alike_is_quiet(study, script):
    assert study(PRELUDE + textwrap.dedent(script)).findings(RULE) == []


@pytest.mark.parametrize(("source", "found"), [("", 1), (" (Doe et al.)", 0)])
def test_a_table_that_is_typed_as_text(audit, source, found):
    rows = f"| A{source} | 1.37 |\n| B{source} | 2.15 |\n| C{source} | 1.92 |"
    paper = "# Caches\n\n| Policy | CPI |\n|---|---|\n| A | 1.37 |\n| B | 2.15 |\n| C | 1.92 |"
    script = f"open('table.md', 'w').write({rows!r})"
    assert len(audit({"paper.md": paper, "run.py": script}).findings(RULE)) == found


def test_a_catalogue_that_agrees_with_the_paper_by_chance_is_quiet(audit):
    paper = "# Caches\n\n| Policy | CPI |\n|---|---|\n| A | 1.37 |\n| B | 2.15 |\n| C | 1.92 |"
    script = f"import json\njson.dump({{'masses': {[n / 100 for n in range(130, 220)]}}}, out)"
    assert audit({"paper.md": paper, "run.py": script}).findings(RULE) == []
