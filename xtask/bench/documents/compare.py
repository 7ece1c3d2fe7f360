"""Compares `webtools convert` with markitdown on a folder of documents, as a Markdown table.

python xtask/bench/documents/compare.py target/release/webtools FOLDER
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from markitdown import MarkItDown, MarkItDownException

SUFFIXES = ".doc .docx .epub .numbers .odp .ods .odt .pdf .pptx .rtf .xls .xlsb .xlsm .xlsx"
RUNS = 3


@dataclass(frozen=True)
class Result:
    """What one converter made of one file. The text is empty if it refused."""

    text: str
    cpu_seconds: float

    def words(self) -> set[str]:
        return set(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", self.text).lower()))


def run_webtools(binary: Path, file: Path) -> Result:
    """Times a whole process, start-up included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(binary), "convert", "--json", str(file)]
    output = subprocess.run(command, capture_output=True, check=False).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Result(json.loads(output).get("content") or "", seconds)


def run_markitdown(converter: MarkItDown, file: Path) -> Result:
    """Times one call, with Python started and markitdown loaded."""
    start = time.process_time()
    try:
        text = converter.convert_local(file).markdown.strip()
    except MarkItDownException:
        text = ""
    return Result(text, time.process_time() - start)


def fastest(run: Callable[[], Result]) -> Result:
    return min((run() for _ in range(RUNS)), key=lambda result: result.cpu_seconds)


def row(name: str, ours: Result, theirs: Result) -> str:
    cells = [name]
    cells += [f"{len(result.text):,}" if result.text else "none" for result in (ours, theirs)]
    if ours.text and theirs.text:
        shared = len(ours.words() & theirs.words())
        cells += [f"{shared / max(len(result.words()), 1):.0%}" for result in (theirs, ours)]
        cells += [f"{result.cpu_seconds * 1000:,.1f}" for result in (ours, theirs)]
        cells.append(f"{theirs.cpu_seconds / ours.cpu_seconds:.0f}×")
    else:
        cells += ["", "", f"{ours.cpu_seconds * 1000:,.1f}", "", ""]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of webtools")
    parser.add_argument("folder", type=Path, help="the documents to convert")
    arguments = parser.parse_args()
    files = sorted(f for f in arguments.folder.iterdir() if f.suffix.lower() in SUFFIXES.split())

    print(
        "| File | Chars | markitdown chars | Its words in ours | Our words in its "
        "| ms | markitdown ms | Speed |"
    )
    print("| --- |" + " ---: |" * 7)
    converter = MarkItDown()
    ratios = []
    for file in files:
        ours = fastest(partial(run_webtools, arguments.binary, file))
        theirs = fastest(partial(run_markitdown, converter, file))
        print(row(file.name, ours, theirs), flush=True)
        if ours.text and theirs.text:
            ratios.append(theirs.cpu_seconds / ours.cpu_seconds)
    if ratios:
        median = statistics.median(ratios)
        print(f"\nMedian speed on the {len(ratios)} files where both gave text: {median:.0f}×.")


if __name__ == "__main__":
    main()
