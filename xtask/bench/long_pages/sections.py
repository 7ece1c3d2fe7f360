"""Measure `find` on reference pages, asked for one part of one entry, as in "drain panics".

python3 xtask/bench/long_pages/sections.py target/release/webtools \
    --rustdoc "$(rustc --print sysroot)/share/doc/rust/html/std" \
    --sphinx /usr/share/doc/python3/html/library --docbook /usr/share/doc/postgresql-doc-15/html
"""

import argparse
import html
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from reader import Reader

QUERIES_A_PAGE = 10
LETTERS_OF_EVIDENCE = 30


@dataclass(frozen=True)
class Entry:
    """A method or a setting, as its generator's own markup shows it."""

    name: str
    title: str
    # The word that asks for each part, and the HTML with which that part starts.
    parts: list[tuple[str, str]]


def rustdoc(page: str) -> Iterator[Entry]:
    for entry in page.split('<section id="method.')[1:]:
        if title := re.search(r"<h4.*?</h4>", entry, re.S):
            parts = re.findall(r"<h5.*?</a>(\w+)</h5>(.{200})", entry, re.S)
            name = re.split(r'[-"]', entry)[0]
            yield Entry(name, title[0], [(word.lower(), text) for word, text in parts])


def sphinx(page: str) -> Iterator[Entry]:
    marks = {
        "changed": r"Changed in version.{200}",
        "deprecated": r"Deprecated since.{200}",
        "note": r'(?<=admonition-title">Note</p>).{200}',
        "raises": r"\b[Rr]aises\b.{200}",
        "availability": r"Availability.{200}",
    }
    for entry in re.split(r'<dt class="sig[^>]*? id="', page)[1:]:
        name, rest = entry.split('">', 1)
        title, body = re.split(r"</dl>|<section", rest)[0].split("</dt>", 1)
        found = {word: re.search(mark, body + " " * 200, re.S) for word, mark in marks.items()}
        parts = [(word, part[0]) for word, part in found.items() if part]
        yield Entry(".".join(name.split(".")[-2:]), title, parts)


def docbook(page: str) -> Iterator[Entry]:
    for title, body in re.findall(
        r"<dt[^>]*>(<span class=\"term\">.*?)</dt>(.*?</dd>)", page, re.S
    ):
        if name := re.search(r"<code[^>]*>([^<]+)", title):
            part = re.search(r"\b[Tt]he default\b.{1,200}", body, re.S)
            yield Entry(html.unescape(name[1]), title, [("default", part[0])] if part else [])


def letters(markup: str) -> str:
    return re.sub(r"[\W_]", "", html.unescape(re.sub(r"<[^>]*(>|$)", "", markup)))


def queries(entries: Iterator[Entry], content: str) -> dict[str, list[int]]:
    """Each query, with the offsets of its answers. A page may have two entries of one name."""
    shown = re.sub(r"\]\([^)\s]*\)|```\w+", lambda it: " " * len(it[0]), content)
    offsets = [it.start() for it in re.finditer(r"[^\W_]", shown)]
    text, start = "".join(shown[at] for at in offsets), 0
    found: dict[str, list[int]] = defaultdict(list)
    for entry in entries:
        titles = re.compile(re.escape(letters(entry.title))).finditer(text, start)
        # Prose mentions a name too, but not at the start of a line.
        starts = (
            it for it in titles if re.search(r"(^|\n)\W*$", shown[: offsets[it.start()]][-20:])
        )
        if title := next(starts, None):
            start = title.end()
            for word, part in entry.parts:
                at = text.find(letters(part)[:LETTERS_OF_EVIDENCE], start)
                if at >= 0 and letters(part):
                    found[f"{entry.name} {word}"].append(offsets[at])
    return found


def measure(reader: Reader, folder: Path, entries: Callable[[str], Iterator[Entry]]) -> str:
    chance, pages, results = random.Random(1), 0, []
    for file in sorted(folder.rglob("*.html")):
        url = reader.serve(file.read_bytes(), "text/html")
        windows = reader.windows(url) if file.stat().st_size > 20_000 else []
        if len(windows) < 2:
            continue
        content = "".join(window.output["content"] for window in windows)
        asked = list(queries(entries(file.read_text("utf-8")), content).items())
        pages += bool(asked)
        for query, places in chance.sample(asked, min(QUERIES_A_PAGE, len(asked))):
            answer = reader.fetch(url=url, find=query)
            matches = answer.output["matches"] if answer.output["format"] == "auto" else []
            has = [
                any(0 <= at - it["offset"] < len(it["content"]) for at in places) for it in matches
            ]
            results.append((any(has[:1]), any(has[:2]), len(answer.text)))
    first, two, chars = map(mean, zip(*results, strict=True))
    return f"{pages} | {len(results):,} | {first:.1%} | {two:.1%} | {chars:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    generators = {"rustdoc": rustdoc, "sphinx": sphinx, "docbook": docbook}
    for name in generators:
        parser.add_argument(f"--{name}", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    reader = Reader(arguments.binary)
    print("| Generator | Pages | Queries | In the best passage | In the first two | Chars a call |")
    print("| --- " * 6 + "|")
    for name, entries in generators.items():
        if folder := getattr(arguments, name):
            print(f"| {name} | {measure(reader, folder, entries)} |", flush=True)


if __name__ == "__main__":
    main()
