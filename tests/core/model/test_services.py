"""Each way to a model, through its real SDK."""

import io
import sys
from pathlib import Path

import pytest
from PIL import Image as Pillow

from holdsup.core.errors import HoldsupError
from holdsup.core.model import Image, Model, ModelError, Tool, run_agent, working_copy
from holdsup.core.model.prices import price_of

SCORE = {"type": "object", "properties": {"score": {"type": "number"}}, "required": ["score"]}


def dot():
    saved = io.BytesIO()
    Pillow.new("RGB", (2, 2)).save(saved, "PNG")
    return Image(saved.getvalue())


LOOK = Tool("look", "Show a figure.", {"type": "object"}, lambda: [dot()])


@pytest.fixture
def model(tmp_path, monkeypatch):
    for name, value in (
        ("AWS_REGION", "eu-west-1"),
        ("CLOUD_ML_REGION", "eu"),
        ("ANTHROPIC_VERTEX_PROJECT_ID", "lab"),
    ):
        monkeypatch.setenv(name, value)
    return lambda name=None, **more: Model(tmp_path / "model.jsonl", max_cost=5, model=name, **more)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("claude-opus-5-5", "/v1/messages"),
        ("bedrock/eu.anthropic.claude-opus-5-5", "/model/eu.anthropic.claude-opus-5-5/invoke"),
        (
            "vertex/claude-opus-5-5",
            "/projects/lab/locations/eu/publishers/anthropic/models/claude-opus-5-5:rawPredict",
        ),
        ("openai/org/small", "/chat/completions"),
    ],
)
def test_a_conversation_with_each_service(claude_server, model, name, path):
    claude_server.script(claude_server.calls("look"), {"score": 4})
    assert model(name).converse("Rate it.", "Go.", [LOOK], max_turns=3, schema=SCORE).data == {"score": 4}
    assert claude_server.paths == [path, path]


def test_a_token_in_place_of_a_key(claude_server, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", claude_server.key)
    claude_server.script({"score": 4})
    assert model().ask("Rate it.", "Go.", SCORE) == {"score": 4}


def test_a_chat_endpoint_gets_its_own_shapes(claude_server, model):
    claude_server.script(
        claude_server.calls("look"), "Fine.", claude_server.says("{", "max_tokens"), {"score": 1}
    )
    local = model("openai/small")
    local.converse("Rate it.", "Go.", [LOOK], max_turns=3)
    local.ask("Rate it.", "Go.", SCORE)
    messages = claude_server.requests[1]["messages"]
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "tool", "user"]
    assert messages[4]["content"][0]["image_url"]["url"].startswith("data:image/png;base64,")
    assert claude_server.requests[3]["response_format"]["json_schema"]["schema"] == SCORE
    assert local.cost == 0


@pytest.mark.parametrize(("reply", "words"), [("fails", r"400: .*\[key\]"), ("raw", "not a message")])
def test_a_chat_endpoint_that_fails(claude_server, model, reply, words):
    replies = {
        "fails": claude_server.fails(400, claude_server.key),
        "raw": claude_server.raw('{"choices": []}'),
    }
    claude_server.script(replies[reply])
    with pytest.raises(ModelError, match=words):
        model("openai/small").ask("Rate it.", "Go.", SCORE)


def test_offline_allows_only_loopback_and_an_agent(claude_server, model, monkeypatch):
    assert model(offline=True).is_live and model("openai/small", offline=True).is_live
    assert not model("bedrock/any", offline=True).is_live
    monkeypatch.setenv("OPENAI_BASE_URL", "https://localhost.example.invalid/v1")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    assert not model("openai/small", offline=True).is_live and not model(offline=True).is_live
    assert model(agent="true", offline=True).is_live


@pytest.mark.parametrize(
    ("name", "read", "written"),
    [
        ("claude-haiku-4-5-20251001", 1, 5),
        ("claude-opus-4-1", 15, 75),
        ("claude-opus-4-6", 5, 25),
        ("claude-sonnet-5-9", 15, 75),
        ("bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3, 16.5),
        ("openai/unknown", 15, 75),
    ],
)
def test_prices(name, read, written):
    assert (price_of(name).read, price_of(name).written) == pytest.approx((read, written))


def test_a_price_that_the_user_gives(monkeypatch):
    monkeypatch.setenv("HOLDSUP_MODEL_PRICE", "0.5, 2")
    assert price_of("openai/unknown").of({"input_tokens": 2e6, "output_tokens": 1e6}) == 3
    monkeypatch.setenv("HOLDSUP_MODEL_PRICE", "cheap")
    with pytest.raises(HoldsupError, match="as in 2,10"):
        price_of("openai/unknown")


def test_an_agent_answers_once_and_is_replayed(model, tmp_path):
    script = tmp_path / "agent.py"
    script.write_text(
        "import os, sys\n"
        "score = len(os.listdir()) + ('image-2.png' in sys.stdin.read())\n"
        "print(f'Here it is:\\n```json\\n{{\"score\": {score}}}\\n```')\n"
    )
    for command in (f"{sys.executable} {script}", "exit 1"):
        assert model(agent=command).ask("Rate it.", ["Go.", dot()], SCORE) == {"score": 2}


@pytest.mark.parametrize(
    ("command", "words"), [("echo no key >&2; exit 3", "3: no key"), ("sleep 9", "within")]
)
def test_an_agent_that_fails(tmp_path, command, words):
    with pytest.raises(ModelError, match=words):
        run_agent(command, "Go.", tmp_path, seconds=0.3 if "sleep" in command else 60)


def test_a_working_copy_has_nothing_that_steers_an_agent(tmp_path):
    names = [
        "run.py",
        "CLAUDE.md",
        "src/AGENTS.md",
        ".mcp.json",
        ".claude/settings.json",
        ".git/hooks/pre-commit",
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    with working_copy(tmp_path, [tmp_path / name for name in names]) as copy:
        assert [path.relative_to(copy) for path in copy.rglob("*")] == [Path("run.py")]
    assert not copy.exists()
