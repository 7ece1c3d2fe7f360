"""Fits the word lists: what each word of markup, and of text, says for a block being content."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from corpus import Floats, Model
from examples import Example

# A word that fewer sites use says more about them than about the web.
FEWEST_SITES = 8
SMALLEST_WEIGHT = 0.03
# Weights are stored as whole thousandths.
UNIT = 1000
# Most blocks weigh next to nothing. Below this weight a sample stands in for them.
SURE_WEIGHT = 0.008

Bag = dict[str, float]


@dataclass(frozen=True)
class Sample:
    """Some of a page's blocks, as bags of words."""

    site: str
    labels: Floats
    weights: Floats
    bags: dict[str, list[Bag]]


def sample(found: Example) -> Sample:
    chance = np.minimum(found.weights / SURE_WEIGHT, 1)
    rows = np.flatnonzero(np.random.default_rng(len(chance)).random(len(chance)) < chance)
    markup: list[Bag] = []
    for parent, share, names in found.containers:
        terms = dict(markup[parent]) if markup else {}
        for word, value in bag(names).items():
            terms[word] = terms.get(word, 0) + value * (1 - share)
        markup.append(terms)
    drawn = [found.blocks[row] for row in rows]
    bags = {"markup": [markup[it[2]] for it in drawn], "text": [bag(it[1]) for it in drawn]}
    return Sample(found.page.site, found.labels[rows], found.weights[rows] / chance[rows], bags)


def bag(text: str) -> Bag:
    """Words, scaled as `layout.rs` and `features.rs` scale their weights."""
    found = text.split()
    return {word: count / len(found) ** 0.5 for word, count in Counter(found).items()}


def fit_lists(samples: Sequence[Sample]) -> Model:
    return {"markup": fit_list(samples, "markup", 5), "text": fit_list(samples, "text", 30)}


def fit_list(samples: Sequence[Sample], name: str, slack: float) -> dict[str, int]:
    used = {(it.site, word) for it in samples for word in set[str]().union(*it.bags[name])}
    sites = Counter(word for _, word in used)
    columns = DictVectorizer().fit([{word: 1 for word, n in sites.items() if n >= FEWEST_SITES}])
    fitted = LogisticRegression(C=slack, max_iter=300).fit(
        columns.transform(terms for it in samples for terms in it.bags[name]),
        np.concatenate([it.labels for it in samples]) > 0.5,
        np.concatenate([it.weights for it in samples]),
    )
    pairs = zip(columns.feature_names_, fitted.coef_[0], strict=True)
    return {word: round(it * UNIT) for word, it in pairs if abs(it) >= SMALLEST_WEIGHT}
