"""Serves a page on loopback and reads it through `webtools mcp`, as a model's harness would."""

import json
import subprocess
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any


@dataclass(frozen=True)
class Answer:
    """The text that a model reads, and the host's typed output."""

    text: str
    output: dict[str, Any]


class Reader:
    def __init__(self, binary: str) -> None:
        self.pages: dict[str, tuple[bytes, str]] = {}
        self.numbers = count()
        pages = self.pages

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if self.path not in pages:  # such as a page's style sheet
                    return self.send_error(404)
                body, content_type = pages[self.path]
                self.send_response(200)
                self.send_header("content-type", f"{content_type}; charset=utf-8")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, format: str, *args: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        command = [binary, "mcp", "--only", "fetch", "--full-meta"]
        command += ["--no-proxy", "--allow-net", "127.0.0.1/32"]
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        client = {"name": "measure", "version": "0"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.exchange({"id": 0, "method": "initialize", "params": hello})
        self.exchange({"method": "notifications/initialized"})

    def serve(self, body: bytes, content_type: str) -> str:
        """Gives the URL of a new page, and forgets the last."""
        path = f"/{next(self.numbers)}"
        self.pages.clear()
        self.pages[path] = body, content_type
        return f"http://127.0.0.1:{self.server.server_port}{path}"

    def fetch(self, **arguments: object) -> Answer:
        call = {"name": "web_fetch", "arguments": arguments}
        result = json.loads(self.exchange({"id": 1, "method": "tools/call", "params": call}))
        text, meta = result["result"]["content"][0]["text"], result["result"]["_meta"]
        return Answer(text, meta["webtools/result"]["fetched"])

    def windows(self, url: str) -> list[Answer]:
        answers = [self.fetch(url=url)]
        while offset := answers[-1].output["next_offset"]:
            answers.append(self.fetch(url=url, offset=offset))
        return answers

    def exchange(self, message: dict[str, object]) -> bytes:
        assert self.child.stdin and self.child.stdout
        self.child.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.child.stdin.flush()
        return self.child.stdout.readline() if "id" in message else b""
