"""`verify check` on a deck of 60 slides: `python -m tests.benchmarks.slides`.

Every slide is full, and none repeats another: one in six has a table of 14 rows, and the others
work out three entropies with stacked fractions and a gain. PDFs may be named instead.
"""

import sys
import tempfile
from math import log2
from pathlib import Path

import verify
from tests.benchmarks.posts import processor_time
from tests.posts.pdf.typesetting import line, pdf, slide, table

SLIDES = 60


def entropy(yes, no):
    return -sum(count / (yes + no) * log2(count / (yes + no)) for count in (yes, no))


def working(name, yes, no):
    terms = " ".join(f"−⟨{n}|{yes + no}⟩ log_{{2}} ⟨{n}|{yes + no}⟩" for n in (yes, no))
    return f"Entropy({name}) = {terms} = {entropy(yes, no):.3f}"


def page(n):
    if n % 6 == 0:
        rows = [["wind", "sky", "soil", "season", "play"]]
        rows += [
            [f"{name}{(row * k + n) % 3}" for k, name in enumerate("wasep")] for row in range(14)
        ]
        return line(f"The data of week {n}", y=750, size=24) + table(rows, is_ruled=True)
    left, right, whole = (n, 3), (2, n + 5), (n + 2, n + 8)
    terms = " ".join(f"− ⟨{sum(b)}|{sum(whole)}⟩ × {entropy(*b):.3f}" for b in (left, right))
    gain = entropy(*whole) - sum(sum(b) * entropy(*b) for b in (left, right)) / sum(whole)
    return slide(
        f"Example {n}",
        f"• The node has {whole[0]} yes and {whole[1]} no, and we split it in two.",
        working("S", *whole),
        working("S_{left}", *left),
        working("S_{right}", *right),
        f"Gain(S, A) = {entropy(*whole):.3f} {terms}",
        f"= {gain:.3f}",
    )


def main():
    floor = processor_time("-c", "pass")
    print(f"Python's start: {floor:.3f} s")
    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder) / "deck.pdf"
        deck.write_bytes(pdf(*map(page, range(SLIDES))))
        for path in map(Path, sys.argv[1:] or [deck]):
            checked = sum(f.verdict != "unchecked" for f in verify.check(path).findings)
            print(f"{path.name}: {checked} figures checked")
            for form in "text", "html":
                seconds = processor_time("-m", "verify", "check", str(path), "--format", form)
                print(f"{form:>6}{seconds:7.2f} s{seconds / floor:6.0f} times the start")


if __name__ == "__main__":
    main()
