import pytest

PAPER = """
    ---
    title: Forests
    ---

    ## Results {#sec-results}

    ```{r fig.width=7.25}
    accuracy <- 0.555
    ```

    ::: {.callout-note width=0.815}
    The forest reaches an accuracy of 0.912 (@tbl-main), and a recall of `r round(recall * 1.125, 3)`.
    :::

    Table 2 is drawn by a chunk.

    {{< include _more.qmd >}}
"""


@pytest.mark.parametrize("name", ["paper.qmd", "paper.Rmd"])
def test_typed_numbers_are_claims_and_code_is_not(audit, name):
    audited = audit({name: PAPER, "forest.json": {"accuracy": 0.9123, "recall": 0.7}})
    assert [(claim.text, claim.verdict) for claim in audited.report.claims] == [("0.912", "supported")]
    assert audited.alarms == []
    assert {name, "_more.qmd"} <= {item.subject for item in audited.report.not_checked}
