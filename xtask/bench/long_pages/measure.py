"""Measure what it costs to reach a fact in a long page, by paging and by `find`.

    python3 xtask/bench/long_pages/measure.py target/release/webtools CORPUS

CORPUS holds `html/*.html.gz`. The pages are served on loopback and read through `webtools mcp`.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import threading
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean

FACTS_A_PAGE = 10
FEWEST_WINDOWS = 3
# Plain prose of 10 to 40 words, so that it reads the same in every window and passage.
SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))[A-Z][\w,'’-]*(?: [\w,'’-]+){9,39}[.!?](?=\s)", re.M)
COMMON = re.compile(
    "about|after|also|been|before|being|both|could|does|each|even|from|have|here|into|just|like|"
    "many|more|most|much|only|other|over|same|should|some|such|than|that|their|them|then|there|"
    "these|they|this|those|very|were|what|when|where|which|while|will|with|would|your"
)


@dataclass
class Cost:
    """What one reader spent on one fact."""

    calls: int
    downloads: int
    chars: int
    found: bool
    first: bool | None = None


class Site:
    """Serves the corpus and counts downloads. The query string only makes a URL new."""

    def __init__(self, folder: Path) -> None:
        self.downloads: Counter[str] = Counter()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                site.downloads[self.path] += 1
                body = gzip.decompress((folder / Path(self.path.split("?")[0]).name).read_bytes())
                self.send_response(200)
                self.send_header("content-type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, format: str, *args: object) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()


class Reader:
    """Calls `web_fetch` over MCP, as a model's harness would."""

    def __init__(self, binary: str) -> None:
        command = [binary, "mcp", "--only", "fetch", "--no-proxy", "--allow-net", "127.0.0.1/32"]
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        client = {"name": "measure", "version": "0"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.exchange({"id": 0, "method": "initialize", "params": hello})
        self.exchange({"method": "notifications/initialized"})

    def exchange(self, message: dict[str, object]) -> bytes:
        assert self.child.stdin and self.child.stdout
        self.child.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.child.stdin.flush()
        return self.child.stdout.readline() if "id" in message else b""

    def fetch(self, **arguments: object) -> str:
        call = {"name": "web_fetch", "arguments": arguments}
        reply = json.loads(self.exchange({"id": 1, "method": "tools/call", "params": call}))
        return str(reply["result"]["content"][0]["text"])

    def windows(self, url: str) -> list[str]:
        texts = [self.fetch(url=url)]
        while more := re.search(r"continue with offset=(\d+)", texts[-1].partition("\n")[0]):
            texts.append(self.fetch(url=url, offset=int(more[1])))
        return texts


def inflect(word: str) -> str:
    """Another form of the word, by rough English rules."""
    for ending, other in (("ies", "y"), ("ing", "ed"), ("ed", "ing"), ("ss", "sses"), ("s", "")):
        if word.endswith(ending):
            return word.removesuffix(ending) + other
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"


def query_for(fact: str, words: int, chance: random.Random) -> str | None:
    """Random content words of the fact, shuffled, with every other one inflected."""
    pool = sorted(
        {w for w in re.findall(r"\b[a-z]{4,}\b", fact.lower()) if not COMMON.fullmatch(w)}
    )
    if len(pool) < words:
        return None
    return " ".join(w if n % 2 else inflect(w) for n, w in enumerate(chance.sample(pool, words)))


def spread_facts(windows: list[str]) -> list[str]:
    """The first sentence in each equal stretch of the page."""
    text = "".join(windows)
    facts: dict[int, str] = {}
    for sentence in SENTENCE.finditer(text):
        facts.setdefault(sentence.start() * FACTS_A_PAGE // len(text), sentence[0])
    return list(facts.values())


def row(name: str, costs: list[Cost]) -> str:
    ranked = [c.first for c in costs if c.first is not None]
    first = f"{mean(ranked):.1%}" if ranked else ""
    return (
        f"| {name} | {len(costs)} | {mean(c.found for c in costs):.1%} "
        f"| {first} | {mean(c.calls for c in costs):.2f} "
        f"| {mean(c.downloads for c in costs):.2f} | {mean(c.chars for c in costs):,.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    site, reader = Site(args.corpus / "html"), Reader(args.binary)
    chance = random.Random(args.seed)
    costs: dict[str, list[Cost]] = {}
    pages = 0
    for file in sorted((args.corpus / "html").glob("*.html.gz")):
        windows = reader.windows(f"{site.origin}/{file.name}")
        facts = spread_facts(windows) if len(windows) >= FEWEST_WINDOWS else []
        pages += bool(facts)
        for number, fact in enumerate(facts):
            calls = 1 + next(n for n, window in enumerate(windows) if fact in window)
            chars = sum(map(len, windows[:calls]))
            paging = Cost(calls, site.downloads[f"/{file.name}"], chars, calls == 1)
            costs.setdefault("Paging from the top", []).append(paging)
            for words in (4, 3, 2):
                if query := query_for(fact, words, chance):
                    path = f"/{file.name}?{number}-{words}"
                    text = reader.fetch(url=site.origin + path, find=query)
                    best = "".join(text.split("\n[offset=")[1:2])
                    # A reader whose `find` misses falls back on paging.
                    missed = fact not in text
                    spent = (1 + missed * calls, site.downloads[path], len(text) + missed * chars)
                    cost = Cost(*spent, found=not missed, first=fact in best)
                    costs.setdefault(f"`find`, {words} words", []).append(cost)
    reader.child.terminate()
    print(f"{pages} pages of {FEWEST_WINDOWS} windows or more\n")
    print(
        "| Reader | Facts | In the first call | In the best passage | Calls | Downloads | Chars |"
    )
    print("| --- " * 7 + "|")
    for name, group in costs.items():
        print(row(name, group))


if __name__ == "__main__":
    main()
