import pytest

RULE = "missing-technique"
LOOP = "for x, y in loader:\n    F.mse_loss(model(x), y).backward()\n"
CASES = [
    ("We train with gradient clipping.", "gradient clipping", "nn.utils.clip_grad_norm_(weights, 1)"),
    ("We use a fixed random seed.", "fixed random seed", "torch.manual_seed(3)"),
    ("We report test perplexity.", "test perplexity", "print(math.exp(mean_loss))"),
]


@pytest.mark.parametrize(("says", "words", "line"), CASES)
def test_a_technique_must_leave_a_trace(study, says, words, line):
    audited = study(LOOP, says)
    [finding] = audited.findings(RULE)
    assert (finding.severity, finding.related[-1].location.file) == ("warning", "run.py")
    assert audited.verdicts(words) == ["unsupported"]
    assert study(LOOP + line, says).findings(RULE) == []


@pytest.mark.parametrize(
    ("script", "says", "files"),
    [
        (LOOP, "We train without gradient clipping.", {}),
        ("Trainer(model).train()", CASES[0][0], {}),
        (LOOP, CASES[0][0], {"train.jl": "x = 1"}),
    ],
)
def test_it_is_quiet_when_denied_or_when_other_code_may_do_it(study, script, says, files):
    assert study(script, says, files).findings(RULE) == []


@pytest.mark.parametrize(("call", "verdict"), [("ttest_rel", "supported"), ("ttest_ind", "unsupported")])
def test_a_stated_test_against_the_one_that_is_called(study, call, verdict):
    audited = study(f"json.dump(stats.{call}(ours, base), out)", says="We use a paired t-test.")
    assert audited.verdicts("paired t-test") == [verdict]


def test_its_letters_inside_other_names_are_no_trace(study):
    audited = study("json.dump({'best_state': last_test}, out)", says="We use a paired t-test.")
    assert len(audited.findings("missing-technique")) == 1
