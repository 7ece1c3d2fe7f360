"""How like its labelled Markdown a page's conversion is, by opendataloader-bench's measures."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from apted import APTED, Config
from bs4 import BeautifulSoup
from rapidfuzz.distance import Indel, Levenshtein


class Score(NamedTuple):
    """Each from 0 to 1, or None if the labelled page has nothing of the kind."""

    overall: float
    order: float
    tables: float | None
    headings: float | None
    words: int
    words_found: int


@dataclass
class Tree:
    label: str
    text: str = ""
    children: list["Tree"] = field(default_factory=list)

    def size(self) -> int:
        return 1 + sum(child.size() for child in self.children)


class EditCosts(Config):  # type: ignore[misc]
    def rename(self, a: Tree, b: Tree) -> float:
        return Levenshtein.normalized_distance(a.text, b.text) if a.label == b.label else 1


def score(labelled: str, converted: str) -> Score:
    pair = [with_html_tables(text) for text in (labelled, converted)]
    order = Indel.normalized_similarity(*map(one_line, pair))
    in_tables = likeness(tables(pair[0]), tables(pair[1]), uncounted=1)
    in_headings = likeness(sections(pair[0]), sections(pair[1]), uncounted=0)
    overall = fmean(it for it in (order, in_tables, in_headings) if it is not None)
    wanted, got = map(words, pair)
    return Score(overall, order, in_tables, in_headings, wanted.total(), (wanted & got).total())


def likeness(wanted: Tree, got: Tree, uncounted: int) -> float | None:
    if not wanted.children:
        return None
    if not got.children:
        return 0.0
    edits: float = APTED(wanted, got, EditCosts()).compute_edit_distance()
    return max(0.0, 1 - edits / (max(wanted.size(), got.size()) - uncounted))


def one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip()


def words(text: str) -> Counter[str]:
    return Counter(
        re.findall(r"[^\W_]+", re.sub(r"</?(table|t[rdh]|br)\b[^>]*>", " ", text).lower())
    )


def with_html_tables(markdown: str) -> str:
    """The labels write tables in HTML, and most converters with pipes."""
    pieces = []
    for has_pipes, group in groupby(markdown.split("\n"), key=lambda line: "|" in line):
        lines = list(group)
        if not (has_pipes and len(lines) > 1 and re.fullmatch(r"[-:| ]+", lines[1])):
            pieces += lines
            continue
        rows = [re.split(r"(?<!\\)\|", re.sub(r"^\s*\||\|\s*$", "", line)) for line in lines]
        # A table with no header has an empty one.
        is_headless = len(rows) > 2 and not "".join(rows[0]).strip()
        head, *body = rows[2:] if is_headless else rows[:1] + rows[2:]
        width = len(rows[0])
        html = html_row("th", head, width) + "".join(html_row("td", row, width) for row in body)
        pieces.append(f"<table>{html}</table>")
    return "\n".join(pieces)


def html_row(tag: str, cells: list[str], width: int) -> str:
    texts = (escape(cells[nth].strip()) if nth < len(cells) else "" for nth in range(width))
    return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"


def tables(text: str) -> Tree:
    root = Tree("page")
    for table in BeautifulSoup(text, "html.parser").select("table"):
        root.children.append(Tree("table"))
        for row in table.select("tr"):
            cells = [
                Tree(
                    f"cell {cell.get('rowspan', '1')} {cell.get('colspan', '1')}",
                    one_line(re.sub(r"<br\s*/?>", " ", cell.get_text(" "))),
                )
                for cell in row.select("td, th")
            ]
            root.children[-1].children.append(Tree("row", children=cells))
    return root


def sections(text: str) -> Tree:
    """Headings of any level, each over its text."""
    opening, *rest = map(one_line, re.split(r"(?m)^#{1,6}[ \t]+(.*)$", text))
    headed = [
        Tree("heading", title, as_text(body))
        for title, body in zip(rest[::2], rest[1::2], strict=True)
    ]
    return Tree("page", children=as_text(opening) + headed if headed else [])


def as_text(text: str) -> list[Tree]:
    return [Tree("text", text)] if text else []
