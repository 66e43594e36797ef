import pytest

from holdsup.audit.claims.numbers import find_numbers
from holdsup.audit.folder import Folder
from holdsup.audit.paper.search import read_paper
from holdsup.audit.results.collection import read_results
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.sources.selection import Selector
from holdsup.audit.verifier import MOST_EVIDENCE, Firmness, verify_number, verify_test

RESULTS = {
    "accuracy": 0.8432,
    "old": 0.9,
    "time_s": 150,
    "error": 0.056,
    "losses": [n / 7 for n in range(40)],
}
ACCURACY, OLD = 'read("r.json", "/accuracy")', 'read("r.json", "/old")'


@pytest.fixture
def verify(package):
    def run(text, source, firmness=Firmness.FIRM):
        root = package({"paper.md": f"It is {text} here.", "r.json": RESULTS})
        folder = Folder(root)
        evaluator = Evaluator(Selector(read_results(folder), frozenset()))
        if text is None:
            return verify_test(source, firmness, evaluator)
        (number,) = find_numbers(read_paper(folder, root / "paper.md").passages[0].text)
        return verify_number(number, number.unit, source, firmness, evaluator)

    return run


@pytest.mark.parametrize(
    ("text", "field", "verdict"),
    [
        ("0.843", "accuracy", "supported"),
        ("84.3%", "accuracy", "supported"),
        ("84%", "accuracy", "supported"),
        ("84.5%", "accuracy", "contradicted"),
        ("about 0.82", "accuracy", "supported"),
        ("more than 80%", "accuracy", "supported"),
        ("more than 90%", "accuracy", "contradicted"),
        ("below 1e-15", "error", "contradicted"),
        ("below 1%", "error", "contradicted"),
        ("2.5 minutes", "time_s", "supported"),
        ("150 minutes", "time_s", "contradicted"),
        ("0.843217", "accuracy", "unchecked"),
    ],
)
def test_units_precision_and_bounds_come_from_what_is_printed(verify, text, field, verdict):
    assert verify(text, f'read("r.json", "/{field}")').verdict == verdict


@pytest.mark.parametrize(
    ("firmness", "agreeing", "differing"),
    [
        (Firmness.FIRM, "supported", "contradicted"),
        (Firmness.LIKELY, "supported", "unsupported"),
        (Firmness.WEAK, "unchecked", "unchecked"),
    ],
)
def test_doubt_only_makes_a_verdict_milder(verify, firmness, agreeing, differing):
    assert [verify(text, ACCURACY, firmness).verdict for text in ("0.843", "0.912")] == [agreeing, differing]
    tests = (f"{ACCURACY} {sign} {OLD}" for sign in "<>")
    assert [verify(None, test, firmness).verdict for test in tests] == [agreeing, differing]


@pytest.mark.parametrize(
    "source", ["0.843", 'read("r.json", "/absent")', f"{ACCURACY} < {OLD}", "__import__('os')"]
)
def test_a_source_that_gives_no_logged_number_settles_nothing(verify, source):
    verification = verify("0.843", source)
    assert (verification.verdict, verification.code) == ("unchecked", "bad-source")


def test_evidence_that_is_cut_says_how_much_there_is(verify):
    verification = verify("2.79", 'mean(read("r.json", "/losses/*"))')
    assert (verification.verdict, len(verification.evidence)) == ("supported", MOST_EVIDENCE)
    assert verification.evidence_count == 40
