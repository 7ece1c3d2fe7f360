"""Turns a page's true text into a label for each block, by finding where that text came from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

from corpus import words

SHINGLE = 3
# A phrase more common than this places nothing, and would make matching quadratic.
MOST_OCCURRENCES = 40


def true_shares(blocks: Sequence[str], truth: str) -> list[float]:
    """For each block, the share of its words that are in the true text.

    Each true word is matched once, longest runs first, so that a teaser or a menu that repeats the
    article gets no credit for it.
    """
    split = [words(block) for block in blocks]
    page, wanted = [word for block in split for word in block], words(truth)
    matched, used = [False] * len(page), [False] * len(wanted)
    for length, at, source in sorted(common_runs(page, wanted), key=lambda run: -run[0]):
        free = [n for n in range(length) if not matched[at + n] and not used[source + n]]
        if len(free) >= SHINGLE:
            for n in free:
                matched[at + n] = used[source + n] = True
    spans = list(pairwise(accumulate(map(len, split), initial=0)))
    shares = [sum(matched[start:end]) / max(end - start, 1) for start, end in spans]
    match_short_lines(split, shares, truth, used)
    return shares


def common_runs(page: Sequence[str], wanted: Sequence[str]) -> list[tuple[int, int, int]]:
    """The length and both starts of every run of words that cannot be made longer."""
    places = defaultdict(list)
    for source in range(len(wanted) - SHINGLE + 1):
        places[tuple(wanted[source : source + SHINGLE])].append(source)
    runs = []
    for at in range(len(page) - SHINGLE + 1):
        for source in places.get(tuple(page[at : at + SHINGLE]), [])[:MOST_OCCURRENCES]:
            if at and source and page[at - 1] == wanted[source - 1]:
                continue
            length, longest = SHINGLE, min(len(page) - at, len(wanted) - source)
            while length < longest and page[at + length] == wanted[source + length]:
                length += 1
            runs.append((length, at, source))
    return runs


def match_short_lines(
    blocks: Sequence[list[str]], shares: list[float], truth: str, used: Sequence[bool]
) -> None:
    """Gives each true line too short for a run to the equal block that is nearest to content."""
    candidates = defaultdict(list)
    for index, block in enumerate(blocks):
        if 0 < len(block) < SHINGLE and not shares[index]:
            candidates[tuple(block)].append(index)
    at = 0
    for line in map(words, truth.splitlines()):
        equal = candidates.get(tuple(line))
        if equal and not any(used[at : at + len(line)]):
            best = max(equal, key=lambda index: sum(shares[max(index - 3, 0) : index + 4]))
            shares[best] = 1.0
            equal.remove(best)
        at += len(line)
