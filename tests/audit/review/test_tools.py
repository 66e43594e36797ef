import json
import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

NETWORK = """
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self):
        self.body, self.probe = nn.Linear(2, 2), nn.Linear(2, 2)

    def forward(self, x):
        self.probe(x)
        return self.body(x)

width = {width}
nn.functional.mse_loss(Net()(torch.ones(width)), torch.ones(2)).backward()
"""


def test_the_run_behind_a_row_and_how_two_differ(reviewing):
    (reviewing.root / "results.json").unlink()
    for run, accuracy, width in (("gated", 0.912, 2), ("plain", 0.884, 4)):
        (reviewing.root / run).mkdir()
        (reviewing.root / run / "metrics.json").write_text(json.dumps({"accuracy": accuracy}))
        (reviewing.root / f"{run}.py").write_text(NETWORK.format(width=width))
    behind = reviewing.tool("runs", "--line", "11")
    assert behind["rows"][0]["results"] == ["gated/metrics.json"]
    assert behind["scripts_and_settings"] == {"gated": ["gated.py"]}
    diff = reviewing.tool("compare", "--first", "gated", "--second", "plain")["diff"]
    assert [line for line in diff if "width =" in line] == ["-width = 2", "+width = 4"]


def test_whether_a_part_reaches_the_loss(reviewing):
    (reviewing.root / "net.py").write_text(NETWORK.format(width=2))
    assert reviewing.tool("code", "--name", "body")["reaches_a_loss"] == {"net.py:11": True}
    assert reviewing.tool("code", "--name", "probe")["reaches_a_loss"] == {"net.py:10": False}
    assert reviewing.tool("code", "--name", "width")["set_to"] == ["net.py:13: 2"]


def test_restatements(reviewing):
    found = reviewing.tool("restatements", "--words", "learned gate")["sentences"]
    assert [sentence.split(":")[1] for sentence in found] == ["5", "16"]


def test_secrets_and_instructions_for_agents_are_kept_back(reviewing):
    key = "sk-" + "a1" * 12
    for name in ("credentials.json", ".env", "CLAUDE.md"):
        (reviewing.root / name).write_text("private")
    (reviewing.root / "old.json").write_text('{"review_version": 1}')
    (reviewing.root / "link.txt").symlink_to(reviewing.root / ".env")
    (reviewing.root / "ask.py").write_text(f'client = Client("{key}")\nPASSWORD = "correcthorsebattery"\n')
    assert reviewing.tool("files")["files"] == ["ask.py", "paper.md", "results.json", "train.py"]
    for call in (
        ("read", "--file", "ask.py"),
        ("search", "--words", "client", "password"),
        ("code", "--name", "client"),
    ):
        shown = json.dumps(reviewing.tool(*call))
        assert "[withheld]" in shown and key not in shown and "horse" not in shown


def test_a_source_reads_results_and_no_secret(reviewing):
    (reviewing.root / "credentials.json").write_text(
        '[{"user": "horse", "pin": 1234}, {"user": "b", "pin": 1}]'
    )
    listed = json.dumps(reviewing.tool("results"))
    assert "accuracy" in listed and "pin" not in listed
    sources = ["read('results.json', '/gated/accuracy')", "read('credentials.json', 'pin', user='x')"]
    value, refusal = reviewing.tool("query", "--sources", *sources)["answers"]
    assert value[1] == "0.912"
    assert "not a result file" in refusal[1]


def test_code_about_tokens_is_shown_and_an_absence_admits_what_is_not(reviewing):
    for name in ("token_merging.py", "grid_env.py", "hf_token.py", "env.sh", "token_list.txt"):
        (reviewing.root / name).write_text("x = 1")
    assert reviewing.tool("files", "--glob", "*[ng][gvt].*")["files"] == ["grid_env.py", "token_merging.py"]
    found = reviewing.tool("search", "--words", "sigmoid")
    assert found["kept_back_as_secrets"] == ["env.sh", "hf_token.py", "token_list.txt"]
    (remark,) = reviewing.tool("submit", concerns=[reviewing.concern | {"absent": found["absent"]}])[
        "remarks"
    ]
    assert "4 searched, 3 kept back" in remark


def test_a_long_answer_comes_in_pages(reviewing):
    (reviewing.root / "notes.md").write_text("".join(f"{'word ' * 20}\n" for _ in range(300)))
    first = reviewing.tool("read", "--file", "notes.md")
    rest = reviewing.tool("read", "--file", "notes.md", "--line", first["next_line"])
    assert [int(line.split(":")[0]) for line in first["lines"] + rest["lines"]] == list(range(1, 302))


@pytest.mark.parametrize("given", [[], {"answer": []}, {"concerns": [{"mode": "bad luck"}]}])
def test_malformed_entries_get_one_line(reviewing, given):
    status, _, err = reviewing.run("tool", "submit", reviewing.root, given=given)
    assert (status, err.count("\n")) == (2, 1) and "schema" in err


def test_the_sdks_client_reviews_over_mcp(reviewing):
    Image.new("RGB", (4, 4)).save(reviewing.root / "curve.pdf")
    arguments = ["-m", "holdsup", "mcp", "--paper", "paper.md"]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=reviewing.root, env=dict(os.environ)
    )

    async def review():
        async with Client(server) as client:
            assert {"tasks", "submit", "search"} <= {tool.name for tool in (await client.list_tools()).tools}
            assert (await client.call_tool("view", {"file": "curve.pdf"})).content[0].mime_type == "image/png"
            assert (await client.call_tool("read", {"file": "none.py"})).is_error
            await client.call_tool("submit", {"concerns": [reviewing.concern]})
            reviewing.edit("paper.md", "## Conclusion", "## Data\n\nWe use digits.\n\n## Conclusion")
            return json.loads((await client.call_tool("tasks", {})).content[0].text)

    assert anyio.run(review)["all_tasks"] == 5
    assert reviewing.severities() == ["warning"]
