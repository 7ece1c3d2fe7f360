"""The labelled pages, and the shipped Rust code's view of them."""

import gzip
import hashlib
import json
import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Model = dict[str, Any]
UNTRAINED: Model = {"markup": {}, "text": {}}

# What WCXB's score would count as words but a reader would not: images, link targets, fence
# labels and list numbers.
ADDRESS = r"\((?:[^()\n]|\([^()\n]*\))*\)"
NOT_WORDS = re.compile(rf"!\[[^\]]*\]{ADDRESS}|\]{ADDRESS}|^[ >]*```.*$|^[ >]*\d+\. |<br>", re.M)
# Chinese and Japanese leave no space between words, so they count by the character.
WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]+")


@dataclass(frozen=True)
class Page:
    file: Path
    corpus: str
    site: str
    kind: str
    truth: str

    @property
    def genre(self) -> str:
        """Its kind less any language, which follows a hyphen."""
        return self.kind.partition("-")[0]

    def fold(self, folds: int, salt: str = "") -> int:
        """All pages of a site fall in one fold."""
        return int(hashlib.sha256((salt + self.site).encode()).hexdigest(), 16) % folds


@dataclass(frozen=True)
class Features:
    """What the network reads, with a row for each block."""

    names: list[str]
    values: Floats
    groups: NDArray[np.int32]
    group_weights: Floats


def load(corpus: Path, scratch: Path) -> list[Page]:
    """Reads the labels, and unpacks the pages into `scratch`."""
    pages = []
    with gzip.open(corpus / "truth.jsonl.gz", "rt", encoding="utf-8") as lines:
        for label in map(json.loads, lines):
            file = scratch / f"{label['id']}.html"
            file.write_bytes(gzip.decompress((corpus / "html" / f"{file.name}.gz").read_bytes()))
            site = site_of(label["url"])
            pages.append(Page(file, corpus.name, site, label["type"], label["text"]))
    return pages


def site_of(url: str) -> str:
    """The name before the suffix, so that `docs.a.com` and `a.co.uk` are one site."""
    *names, _ = (urlparse(url).hostname or "unknown.host").split(".")
    is_suffix = len(names) > 1 and names[-1] in {"co", "com", "org", "gov", "ac", "net", "edu"}
    return names[-2 if is_suffix else -1]


def words(text: str) -> list[str]:
    return [word for found in WORD.findall(text.lower()) if (word := found.strip("_"))]


def score(markdown: str, truth: str) -> tuple[float, float, float]:
    """Precision, recall and F1 over the bags of words."""
    got, wanted = (Counter(words(NOT_WORDS.sub(" ", text))) for text in (markdown, truth))
    shared = (got & wanted).total()
    if not shared:
        return (0.0, 0.0, 0.0) if got or wanted else (1.0, 1.0, 1.0)
    return (
        shared / got.total(),
        shared / wanted.total(),
        2 * shared / (got.total() + wanted.total()),
    )


@dataclass(frozen=True)
class Shipped:
    """Runs the `training` example of webtools-convert."""

    program: Path
    scratch: Path

    def lines(self, task: str, model: Model, pages: Sequence[Page]) -> list[Any]:
        return [json.loads(line) for line in self._run(task, model, pages)]

    def features(self, model: Model, pages: Sequence[Page]) -> list[Features]:
        output, found = self._run("features", model, pages), []
        while line := output.readline():
            head = json.loads(line)
            weights = np.array(head["groups"]["weights"], np.float32)
            shape = len(weights), len(head["names"])
            values = np.frombuffer(output.read(4 * shape[0] * shape[1]), "<f4").reshape(shape)
            groups = np.array(head["groups"]["firsts"], np.int32).T
            found.append(Features(head["names"], values, groups, weights))
        return found

    def _run(self, task: str, model: Model, pages: Sequence[Page]) -> BytesIO:
        weights = self.scratch / "model.json"
        weights.write_text(json.dumps(model))
        command = [self.program, Path(task), weights, *(page.file for page in pages)]
        return BytesIO(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
