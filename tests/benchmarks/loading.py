"""Loading against a bare `csv.reader` or `numpy.copy`: `python tests/benchmarks/loading.py`."""

import csv
import random
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np

import verify


def compare(title, ours, bare):
    loading, floor = (
        min(timeit.repeat(job, timer=time.process_time, number=1, repeat=5)) for job in (ours, bare)
    )
    print(f"{title:<32}{loading:6.2f} s{loading / floor:6.1f} times the floor")


def compare_file(title, cell, path):
    rows = [[*(cell() for _ in range(16)), random.choice("ab")] for _ in range(10_000)]
    header = [*(f"c{n}" for n in range(16)), "class"]
    path.write_text("".join(",".join(row) + "\n" for row in (header, *rows)))
    compare(title, lambda: verify.load(path), lambda: [*csv.reader(path.read_text().splitlines())])


def main():
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        compare_file("CSV, 10,000 × 16 words", lambda: random.choice(["red", "blue", "tan"]), path)
        compare_file("CSV, 10,000 × 16 decimals", lambda: f"{random.random() * 100:.4f}", path)
    draw = np.random.default_rng(0)
    features, labels = draw.random((1_000_000, 20)), draw.integers(0, 3, 1_000_000)
    compare("array, 1,000,000 × 20", lambda: verify.load(features, labels), features.copy)


if __name__ == "__main__":
    main()
