import json

import pytest

from holdsup import Holdout, HoldsupError, discover, validate_claims
from holdsup.cli import main

TRUE = {"statement": "Rain helps", "x": "rain", "y": "crop", "sign": 1}


def test_each_claim_gets_its_verdict(field, tmp_path, capsys):
    claims = [
        TRUE,
        {"x": "depth", "y": "roots", "given": "soil", "levels": ["clay"]},
        {"x": "rain", "y": "weeds", "sign": -1},
        {"x": "wind", "y": "crop", "sign": 1},
        {"x": "frost", "y": "crop"},
    ]
    field.to_csv(tmp_path / "new.csv", index=False)
    file = tmp_path / "theirs.json"
    call = ["validate", str(file), "--data", str(tmp_path / "new.csv"), "--offline", "--format", "json"]
    file.write_text(json.dumps({"claims": claims}))
    assert main(call) == 1
    verdicts = [claim["verdict"] for claim in json.loads(capsys.readouterr().out)["claims"]]
    assert verdicts == ["supported", "supported", "contradicted", "unsupported", "unchecked"]
    file.write_text(json.dumps({"claims": [TRUE]}))
    assert main(call) == 0
    assert "look 2" in capsys.readouterr().out
    file.write_text(json.dumps({"claims": [{"x": "rain"}]}))
    assert main(call) == 2
    assert "'y' is a required property" in capsys.readouterr().err


def test_a_runs_own_claims_can_be_retested(field, tmp_path):
    run = discover(field[:600], tmp_path, iterations=6)
    report = validate_claims(tmp_path / "claims.json", field[600:], train=field[:600])
    assert [claim.verdict for claim in report.claims] == ["supported"] * len(run.discoveries)


def test_a_holdout_opens_once(field):
    holdout = Holdout(field)
    assert len(holdout.exploration) == 900
    holdout.register(TRUE)
    holdout.register(x="wind", y="crop")
    with pytest.raises(HoldsupError, match="no column 'frost'"):
        holdout.register(x="frost", y="crop")
    report = holdout.open()
    assert [claim.verdict for claim in report.claims] == ["supported", "unsupported"]
    assert "300 held-out rows" in report.claims[0].reason
    for again in (holdout.open, lambda: holdout.register(TRUE)):
        with pytest.raises(HoldsupError, match="has been opened"):
            again()
