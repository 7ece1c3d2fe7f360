"""Measure `find` on people's questions about long texts, asked word for word.

python3 xtask/bench/long_pages/questions.py target/release/webtools pages.jsonl.xz
"""

import argparse
import json
import lzma
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from statistics import mean

from reader import Reader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("pages", type=Path)
    arguments = parser.parse_args()
    reader = Reader(arguments.binary)
    sets: dict[str, list[tuple[bool, bool, int, int]]] = defaultdict(list)
    with lzma.open(arguments.pages, "rt", encoding="utf-8") as lines:
        for page in map(json.loads, lines):
            url = reader.serve(page["text"].encode(), "text/markdown")
            windows = [window.text for window in reader.windows(url)]
            costs = list(accumulate(map(len, windows)))
            for asked in page["questions"]:
                answer, evidence = reader.fetch(url=url, find=asked["question"]), asked["evidence"]
                has = [evidence in match["content"] for match in answer.output["matches"]]
                paged = [
                    cost for cost, text in zip(costs, windows, strict=True) if evidence in text
                ]
                paging = min(paged, default=costs[-1])
                sets[page["set"]].append((any(has), any(has[:1]), len(answer.text), paging))
    print("| Set | Questions | Answered | By the best passage | Chars a call | Chars by paging |")
    print("| --- " * 6 + "|")
    for name, results in sets.items():
        found, best, chars, paged_chars = map(mean, zip(*results, strict=True))
        print(
            f"| {name} | {len(results):,} | {found:.1%} | {best:.1%} "
            f"| {chars:,.0f} | {paged_chars:,.0f} |"
        )


if __name__ == "__main__":
    main()
