import json

import numpy as np
import pandas as pd
import pytest
from proposals import idea

from holdsup import audit_package, discover
from holdsup.core.errors import HoldsupError
from holdsup.core.study.links import Link, confirm
from holdsup.core.study.loading import load_table
from holdsup.core.study.splits import split
from holdsup.core.study.structure.finding import Declared, find_structure
from holdsup.discovery.graphs.directions import with_prior

ROWS = 1200


@pytest.fixture
def noise():
    return np.random.default_rng(0).normal(size=(6, ROWS))


@pytest.fixture
def chain(noise):
    """Straight lines and normal noise, so the data cannot tell which way it runs."""
    soil = noise[0] + noise[1]
    return pd.DataFrame({"rain": noise[0], "soil_water": soil, "crop": soil + noise[2], "wind": noise[3]})


def graph_of(table, out, **options):
    discover(table, out, graph=True, **{"iterations": 2, **options})
    return json.loads((out / "graph.json").read_text())


def arrows(graph):
    return {(e["source"], e["target"], e["direction_from"]) for e in graph["edges"] if e["directed"]}


def test_a_chain_has_no_shortcut_and_no_direction(chain, tmp_path):
    graph = graph_of(chain, tmp_path)
    assert {frozenset((e["source"], e["target"])) for e in graph["edges"]} == {
        frozenset(("rain", "soil_water")),
        frozenset(("soil_water", "crop")),
    }
    assert not arrows(graph)
    assert all(edge["sealed"]["n"] == ROWS / 4 and edge["claims"] for edge in graph["edges"])
    assert [(c["path"], c["mediation"]) for c in graph["chains"]] == [(["crop", "soil_water", "rain"], False)]
    assert (tmp_path / "graph.dot").read_text().count("dir=none") == 2


def test_a_collider_and_a_curve_give_directions(noise, tmp_path):
    flood = np.where(noise[0] + noise[1] + noise[2] > 0, "yes", "no")
    columns = {"rain": noise[0], "tide": noise[1], "flood": flood, "heat": noise[3]}
    graph = graph_of(pd.DataFrame({**columns, "stress": np.abs(noise[3]) + noise[4] / 2}), tmp_path)
    assert arrows(graph) == {("rain", "flood", "data"), ("tide", "flood", "data"), ("heat", "stress", "data")}


def test_a_bent_scale_gives_no_direction(chain, tmp_path):
    graph = graph_of(chain[["rain", "crop"]].assign(crop=chain["crop"].rank(pct=True)), tmp_path)
    assert [edge["directed"] for edge in graph["edges"]] == [False]


def test_the_prior_gives_directions_and_a_mediation(chain, tmp_path):
    graph = graph_of(
        chain, tmp_path, prior="Rain raises soil water.\ncrop depends on soil_water\nwind -> crop"
    )
    assert arrows(graph) == {("rain", "soil_water", "prior"), ("soil_water", "crop", "prior")}
    assert "may be mediated: rain → soil_water → crop" in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize(
    "prior", ["It is not true that a causes b", "a causes b; b causes a", "data causes b"]
)
def test_a_doubtful_prior_gives_no_direction(prior):
    assert list(with_prior([Link("a", "b")], prior)) == [Link("a", "b")]


def test_a_link_that_the_sealed_rows_lack_is_not_confirmed(noise):
    frame = pd.DataFrame({"a": noise[0], "b": noise[1], "c": noise[0] + noise[2]})
    splits = split(table := load_table(frame).table, find_structure(table, Declared()))
    splits.exploration.table["b"].values[:] += splits.exploration.table["a"].values
    assert [link.is_confirmed for link in confirm([Link("a", "b"), Link("a", "c")], splits)] == [False, True]


def test_noise_gives_an_empty_graph(noise, tmp_path):
    assert graph_of(pd.DataFrame(noise.T), tmp_path)["edges"] == []


def test_names_stay_text_and_gaps_are_borne(chain, tmp_path):
    chain.loc[::7, "crop"] = np.nan
    chain["day"] = pd.Timestamp("2020") + pd.to_timedelta(np.arange(ROWS) * 7 % 900, "D")
    graph_of(chain.rename(columns={"rain": '<b>"x\\'}), tmp_path)
    assert '"<b>\\"x\\\\"' in (tmp_path / "graph.dot").read_text()
    page = (tmp_path / "report.html").read_text()
    assert "<b>" not in page and "2 held on the sealed" in page


def test_the_audit_tests_each_edge_again(chain, tmp_path):
    graph = graph_of(chain, tmp_path)
    assert audit_package(tmp_path).passes()
    graph["edges"][0]["sealed"]["effect"] = 0.99
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    messages = [finding.message for finding in audit_package(tmp_path).findings]
    assert any("edges 0 sealed effect is given as 0.99" in message for message in messages)


def test_a_graph_needs_the_seal(chain, tmp_path):
    with pytest.raises(HoldsupError, match="--rule paper"):
        graph_of(chain, tmp_path, rule="paper")


CLAUDE = {"proposer": "claude", "allow_unconfined": True}


def test_the_model_gives_a_direction_only_where_it_knows_one(chain, tmp_path, claude_server):
    claude_server.script({"hypotheses": []}, {"causes": ["b", "unknown"]})
    graph = graph_of(chain, tmp_path, iterations=1, **CLAUDE)
    asked = claude_server.requests[1]["messages"][0]["content"][0]["text"]
    first = json.loads(asked.strip().removeprefix("<data>").removesuffix("</data>"))[0]
    assert arrows(graph) == {(first["b"], first["a"], "model")}


def test_a_blind_model_never_reads_a_name(chain, tmp_path, claude_server):
    def doubled(source):
        code = f"def prepare(table):\n    return table.assign(twice=2 * table['{source}'])"
        made = {"x": [{"column": "twice", "sources": ["v3"]}]}
        return {"hypotheses": [idea("twice", "v2", statement="v3", code=code) | made]}

    advice = {"kind": "gap", "text": "Try v1", "columns": ["v1"], "trials": []}
    claude_server.script(doubled("v9"), doubled("v3"), *[{"hypotheses": []}] * 2, {"guidance": [advice]})
    claude_server.respond = lambda request: {"hypotheses": []}
    run = discover(
        chain, tmp_path, blind=True, graph=True, iterations=4, prior="Soil water matters", **CLAUDE
    )
    told = json.dumps(claude_server.requests).lower().replace("train", "")
    assert not any(name in told for name in ("rain", "soil", "crop", "wind"))
    assert "v3 matters" in told and "try v1" in told
    assert (run.claims[0]["x"], run.claims[0]["y"], run.claims[0]["status"]) == (
        ["soil_water"],
        ["rain"],
        "supported",
    )
    assert run.guidance[0].advice.text == "Try crop"
