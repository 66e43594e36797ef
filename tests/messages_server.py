"""The `claude_server` fixture: a loopback Messages API with scripted replies, for the real SDK to call.

    claude_server.script({"answer": 4}, claude_server.calls("read", path="a.py"), claude_server.fails(529))
    claude_server.respond = lambda request: {"answer": len(request["messages"])}

A reply is text, data (sent as JSON), or what `says`, `calls`, `fails` or `raw` return. The script is used
first, then `respond`. The SDK retries 429 and 529 twice, so it takes three to make a request fail, and a
useless reply is asked for again, so it takes two. Bedrock's and Vertex's paths are answered too, and so is
`/chat/completions`, with the same script in OpenAI's shape.
"""

import json
import os
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

CREDENTIALS = (
    "ANTHROPIC_API_KEY",
    "OPENAI_API_KEY",
    "AWS_BEARER_TOKEN_BEDROCK",
    "CLOUDSDK_AUTH_ACCESS_TOKEN",
)


@dataclass(frozen=True)
class Reply:
    status: int
    body: str


def message(content, stop_reason, usage):
    usage = {"input_tokens": 1000, "output_tokens": 100, **(usage or {})}
    head = {"id": "msg_scripted", "type": "message", "role": "assistant", "model": "scripted"}
    return Reply(200, json.dumps({**head, "content": content, "stop_reason": stop_reason, "usage": usage}))


def as_completion(reply):
    (block,), usage = reply["content"], reply["usage"]
    said = {"role": "assistant", "content": block.get("text")}
    if block["type"] == "tool_use":
        function = {"name": block["name"], "arguments": json.dumps(block["input"])}
        said["tool_calls"] = [{"id": block["id"], "type": "function", "function": function}]
    reason = {"end_turn": "stop", "max_tokens": "length", "tool_use": "tool_calls"}[reply["stop_reason"]]
    usage = {"prompt_tokens": usage["input_tokens"], "completion_tokens": usage["output_tokens"]}
    return json.dumps({"choices": [{"index": 0, "message": said, "finish_reason": reason}], "usage": usage})


class MessagesServer(ThreadingHTTPServer):
    key = "key-for-the-loopback-server"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.paths = []
        self.replies = deque()
        self.respond = lambda request: self.fails(400, "the script has run out")

    def script(self, *replies):
        self.replies.extend(replies)

    @staticmethod
    def says(content, stop_reason="end_turn", usage=None):
        text = content if isinstance(content, str) else json.dumps(content)
        return message([{"type": "text", "text": text}], stop_reason, usage)

    @staticmethod
    def calls(tool, /, **arguments):
        call = {"type": "tool_use", "id": "toolu_scripted", "name": tool, "input": arguments}
        return message([call], "tool_use", None)

    @staticmethod
    def fails(status, text="scripted failure"):
        return Reply(status, json.dumps({"type": "error", "error": {"type": "api_error", "message": text}}))

    @staticmethod
    def raw(body, status=200):
        return Reply(status, body)

    def answer(self, request, signed):
        self.requests.append(request)
        if self.key not in signed:
            return self.fails(401)
        reply = self.replies.popleft() if self.replies else self.respond(request)
        return reply if isinstance(reply, Reply) else self.says(reply)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.paths.append(self.path)
        signed = self.headers["x-api-key"] or self.headers["authorization"]
        reply = self.server.answer(request, signed)
        is_chat = self.path.endswith("/chat/completions") and '"msg_scripted"' in reply.body
        body = (as_completion(json.loads(reply.body)) if is_chat else reply.body).encode()
        self.send_response(reply.status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def no_real_key(monkeypatch):
    """No test spends the money of whoever runs it."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "AWS_", "CLOUDSDK_", "HOLDSUP_MODEL_")):
            monkeypatch.delenv(name)


@pytest.fixture
def claude_server(monkeypatch, no_real_key):
    """The server, with the environment pointing every client at it."""
    with MessagesServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for client in ("ANTHROPIC", "ANTHROPIC_BEDROCK", "ANTHROPIC_VERTEX", "OPENAI"):
            monkeypatch.setenv(f"{client}_BASE_URL", server.url)
        # Given no credentials, the clouds' clients would look for some at a metadata address.
        for name in CREDENTIALS:
            monkeypatch.setenv(name, server.key)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
