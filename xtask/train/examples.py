"""A page's blocks, each with a label and a weight."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from corpus import Floats, Page, words
from labels import true_shares

FIGURE = re.compile(r"\d[\d.,:]*\d")
# To lose a figure of the true text costs as much as to lose this many words.
FIGURE_WORDS, MOST_FIGURES = 4, 4


@dataclass(frozen=True)
class Example:
    page: Page
    labels: Floats
    weights: Floats
    # For each block its text, its opening words and its container.
    blocks: list[tuple[str, str, int]]
    # For each container its parent, its share of the page and the words of its markup.
    containers: list[tuple[int, float, str]]


def example(page: Page, seen: dict[str, Any]) -> Example:
    texts = [text for text, _, _ in seen["blocks"]]
    labels = np.array(true_shares(texts, page.truth), np.float32)
    # A block matters as much as it moves its page's score, and even a short one costs a line.
    sizes = np.array([len(words(text)) + 2 for text in texts], np.float32)
    figures = np.array([min(len(FIGURE.findall(text)), MOST_FIGURES) for text in texts], np.float32)
    worth = sizes + FIGURE_WORDS * figures * labels
    weights = np.minimum(worth / (0.8 * (sizes @ labels) + 0.2 * sizes.sum() + 50), 0.1)
    found = Example(page, labels, weights, seen["blocks"], seen["containers"])
    if page.genre in {"article", "documentation", "forum"}:
        weights[omissions(found)] = 0
    return found


def omissions(found: Example) -> list[int]:
    """Unlabelled prose that is built just like the labelled prose before it.

    The true text of a long thread or manual often stops early or skips a part. Learning from that
    would teach the model to do the same.
    """
    paths: list[int] = []
    known: dict[tuple[int, str], int] = {}
    for parent, _, markup in found.containers:
        paths.append(known.setdefault((paths[parent] if paths else -1, markup), len(known)))
    true_count = [0] * len(known)
    omitted = []
    for index, (text, _, home) in enumerate(found.blocks):
        if len(text) >= 80 and found.labels[index] > 0.5:
            true_count[paths[home]] += 1
        elif len(text) >= 80 and true_count[paths[home]] >= 3:
            omitted.append(index)
    return omitted
