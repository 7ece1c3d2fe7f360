"""Trains or cross-validates the main-content model. `cargo xtask train` runs this."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from corpus import UNTRAINED, Model, Page, Shipped, load, score
from examples import Example, example
from lists import fit_lists, sample
from network import Lesson, fit_network

FOLDS = 5
CREDIT = (
    "Trained on WCXB, the Web Content eXtraction Benchmark by Murrough Foley (CC-BY-4.0), the "
    "benchmark of OpenDataLab's magic-html (Apache-2.0) and Zyte's article extraction "
    "benchmark (MIT)"
)


def lessons(examples: Sequence[Example], shipped: Shipped) -> tuple[Model, list[Lesson]]:
    """The word lists, and each page as lists that never saw its site describe it.

    The network will be used on such pages, so it must learn how far to trust the lists there.
    """
    examples = [it for it in examples if it.labels.any()]
    samples = [(it.page.fold(FOLDS, "inner"), sample(it)) for it in examples]
    found: list[Lesson] = []
    for fold in range(FOLDS):
        lists = fit_lists([it for own, it in samples if own != fold])
        held = [it for it in examples if it.page.fold(FOLDS, "inner") == fold]
        variants = [lists, lists | {"text": {}}, lists | {"markup": {}}]
        views = [shipped.features(variant, [it.page for it in held]) for variant in variants]
        found += map(Lesson, held, zip(*views, strict=True))
    return fit_lists([it for _, it in samples]), found


def fit(examples: Sequence[Example], shipped: Shipped) -> Model:
    lists, found = lessons(examples, shipped)
    return lists | {"network": fit_network(found)}


def cross_validate(examples: Sequence[Example], shipped: Shipped) -> dict[Page, str]:
    """Each page's Markdown, from a model of which no stage has seen the page's site."""
    contents: dict[Page, str] = {}
    for fold in range(FOLDS):
        model = fit([it for it in examples if it.page.fold(FOLDS) != fold], shipped)
        unseen = [it.page for it in examples if it.page.fold(FOLDS) == fold]
        contents |= zip(unseen, shipped.lines("convert", model, unseen), strict=True)
        print(f"fold {fold + 1} of {FOLDS} is done", flush=True)
    for corpus in sorted({page.corpus for page in contents}):
        own = {page: content for page, content in contents.items() if page.corpus == corpus}
        print(f"{corpus}: {summary(own)}")
    return contents


def summary(contents: dict[Page, str]) -> str:
    scores = {page: score(content, page.truth) for page, content in contents.items()}
    precision, recall, f1 = map(mean, zip(*scores.values(), strict=True))
    gutted = mean(it[1] < 0.5 for page, it in scores.items() if page.truth)
    return f"F1 {f1:.3f}, precision {precision:.3f}, recall {recall:.3f}, half lost {gutted:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["train", "cross-validate"])
    for name in ("program", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        shipped = Shipped(arguments.program, Path(scratch))
        pages = [page for corpus in arguments.corpora for page in load(corpus, Path(scratch))]
        examples = list(map(example, pages, shipped.lines("words", UNTRAINED, pages)))
        if arguments.task == "train":
            result = {"credit": CREDIT, **fit(examples, shipped)}
        else:
            result = {page.file.stem: it for page, it in cross_validate(examples, shipped).items()}
    arguments.output.write_text(json.dumps(result, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
