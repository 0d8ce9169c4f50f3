"""A scripted stand-in for OpenAI's Responses API (stdlib only, loopback only).

A "main" request takes the next scripted step ("ok" once the script is empty), a subagent's takes from `sub_steps`,
and a "compact" one gets `summary`.
"""

import json
import threading
import uuid
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def say(text, tokens=100):
    """A text reply. A large `tokens` (reported input usage) provokes auto-compaction."""
    content = [{"type": "output_text", "text": text}]
    return {"item": {"type": "message", "role": "assistant", "content": content}, "tokens": tokens}


def tool(name, /, tokens=100, namespace=None, **arguments):
    """A call of a tool that takes JSON. An MCP tool has a namespace, such as "mcp__memory"."""
    item = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return {"item": item | ({"namespace": namespace} if namespace else {}), "tokens": tokens}


def custom(name, text, tokens=100):
    """A call of a tool that takes free text: apply_patch, or exec (JavaScript that calls the other tools)."""
    return {"item": {"type": "custom_tool_call", "name": name, "input": text}, "tokens": tokens}


def shell(command):
    """A command as most of Codex's models run one: inside a script."""
    return custom("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")


def mcp(name, **arguments):
    return custom("exec", f"text(await tools.mcp__memory__{name}({json.dumps(arguments)}))")


def classify(body):
    if any(item.get("type") == "agent_message" and item["author"] == "/root" for item in body["input"]):
        return "sub"
    return "compact" if "CONTEXT CHECKPOINT COMPACTION" in json.dumps(body["input"][-1:]) else "main"


def render(step):
    name, item = uuid.uuid4().hex[:24], dict(step["item"])
    item.update({"id": f"msg_{name}"} if item["type"] == "message" else {"call_id": f"call_{name}"})
    usage = {"input_tokens": step["tokens"], "output_tokens": 10, "total_tokens": step["tokens"] + 10}
    return [
        {"type": "response.created", "response": {"id": f"resp_{name}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": usage}},
    ]


class MockAPI:
    def __init__(self):
        self.steps, self.requests, self.summary = deque(), [], "MOCK SUMMARY"
        self.sub_steps = deque()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.api = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *steps):
        self.steps.extend(steps)

    def bodies(self, kind="main"):
        return [r["body"] for r in self.requests if r["kind"] == kind]

    def answer(self, body):
        kind = classify(body)
        self.requests.append({"kind": kind, "body": body})
        if kind == "compact":
            return say(self.summary)
        steps = self.sub_steps if kind == "sub" else self.steps
        return steps.popleft() if steps else say("ok")

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.split("?")[0] != "/v1/responses":
            self.send_error(404)
            return
        events = render(self.server.api.answer(json.loads(raw)))
        data = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass
