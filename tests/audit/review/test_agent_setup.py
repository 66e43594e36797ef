import json

import pytest
import yaml


def test_init_merges_with_the_users_settings(reviewing):
    root, own = reviewing.root, {"hooks": [{"type": "command", "command": "make lint"}]}
    (root / ".claude").mkdir()
    (root / ".claude/settings.json").write_text(json.dumps({"model": "opus", "hooks": {"Stop": [own]}}))
    (root / ".mcp.json").write_text(json.dumps({"mcpServers": {"other": {"command": "other"}}}))
    printed = [reviewing.run("init", root, "--skill", "--mcp", "--hook")[1] for _ in range(2)]
    assert [text.count("wrote") for text in printed] == [4, 0]
    settings = json.loads((root / ".claude/settings.json").read_text())
    theirs, ours = settings["hooks"]["Stop"]
    assert (settings["model"], theirs) == ("opus", own) and "holdsup hook" in ours["hooks"][0]["command"]
    assert list(json.loads((root / ".mcp.json").read_text())["mcpServers"]) == ["other", "holdsup"]
    front = yaml.safe_load((root / ".claude/skills/holdsup-review/SKILL.md").read_text().split("---")[1])
    assert front["name"] == "holdsup-review" and 0 < len(front["description"]) <= 1024


@pytest.mark.parametrize("text", ["{oops", "[]", '{"mcpServers": 3}'])
def test_init_leaves_settings_that_it_cannot_read(reviewing, text):
    (reviewing.root / ".mcp.json").write_text(text)
    assert reviewing.run("init", reviewing.root, "--mcp", "--skill")[0] == 2
    assert (reviewing.root / ".mcp.json").read_text() == text and not (reviewing.root / ".claude").exists()


def stop(reviewing, is_again):
    status, out, _ = reviewing.run(
        "hook", reviewing.root, given={"session_id": "s", "stop_hook_active": is_again}
    )
    assert status == 0
    return json.loads(out)


def test_the_hook_hands_findings_back_three_times_a_turn(reviewing):
    assert stop(reviewing, False) == {}
    reviewing.edit("paper.md", "88.4", "85.1")
    replies = [stop(reviewing, is_again) for is_again in (False, True, True, True, False)]
    assert [reply.get("decision") for reply in replies] == ["block", "block", "block", None, "block"]
    assert "paper.md:12" in replies[0]["reason"] and "still fails" in replies[3]["systemMessage"]


def test_the_hook_never_blocks_where_it_cannot_audit(reviewing):
    (reviewing.root / "paper.md").unlink()
    assert list(stop(reviewing, False)) == ["systemMessage"]
