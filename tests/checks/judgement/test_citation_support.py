import huggingface_hub.constants  # noqa: F401 (it finds the cache before a fixture moves the home)
import pytest

from holdsup import HoldsupError
from holdsup.audit.relevance.embedding import load_embedder

MODEL = "Xenova/all-MiniLM-L6-v2"
TITLES = {
    "tides": "Forecasting tides from harbour gauges",
    "surge": "Storm surges along shallow coasts",
    "verse": "Metre and rhyme in medieval Persian verse",
    "gust": "GustNet: predicting sudden winds",
}


@pytest.fixture
def citing(audit):
    def run(text, abstract="", **options):
        entries = (
            f"@article{{{key}, title={{{title}}}, author={{Ada Quill}}, year=2019, abstract={{{abstract}}}}}"
            for key, title in TITLES.items()
        )
        opening = "We forecast the level of the sea, with its tides and winds."
        paper = f"\\begin{{document}}\n{opening}\n\n{text}\n\\bibliography{{refs}}\\end{{document}}"
        return audit({"paper.tex": paper, "refs.bib": "\n".join(entries)}, **options)

    return run


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (r"Gauges give a long record \citep{tides}.", []),
        (r"Gauges give a long record \citep{tides, verse}.", ["irrelevant-citation"]),
        (
            r"\citet{gust} pruned redundant branches from boosted decision trees to save storage.",
            ["irrelevant-citation"],
        ),
        (r"For winds we use GustNet \citep{gust}.", []),
    ],
)
def test_a_citation_against_its_title(citing, text, rules):
    audited = citing(text)
    assert [finding.rule for finding in audited.findings("irrelevant-citation")] == rules
    assert audited.alarms == []


def test_an_abstract_can_show_the_relevance(citing):
    audited = citing(r"Gauges give a long record \citep{verse}.", "Poets kept a record of gauges.")
    assert audited.findings("irrelevant-citation") == []


def test_numbered_citations_in_markdown(audit):
    listed = "".join(
        f"[{n}] A. Quill. {title}. Journal of Things, 2019.\n\n" for n, title in enumerate(TITLES.values(), 1)
    )
    paper = f"# Tides\n\nGauges give a long record [1, 3].\n\n## References\n\n{listed}"
    (finding,) = audit({"paper.md": paper}).findings("irrelevant-citation")
    assert "Persian verse" in finding.message and not finding.related


def test_the_model_knows_a_related_work_with_no_word_in_common(citing):
    try:
        load_embedder(MODEL, may_download=False)
    except HoldsupError as error:
        pytest.skip(str(error))
    text = r"Floods from the ocean threaten seaside towns \citep{surge, verse}."
    assert len(citing(text).findings("irrelevant-citation")[0].related) == 1
    (finding,) = citing(text, relevance_model=MODEL).findings("irrelevant-citation")
    assert "Persian verse" in finding.message and not finding.related


def test_a_model_that_is_not_there_is_an_error(citing, tmp_path):
    with pytest.raises(HoldsupError, match=r"has no tokenizer\.json"):
        citing("Nothing.", relevance_model=str(tmp_path))
