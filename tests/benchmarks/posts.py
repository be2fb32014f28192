"""`verify check` as a whole process, against Python's start: `python tests/benchmarks/posts.py`.

The post is written here: a chapter on the weather table, repeated to each size. It has about 4
results in each kB, as a blog post that works through a textbook does. Posts may be named instead.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (1_000, 25_000, 90_000, 270_000)
LOGS = (300, 3_000)
PROSE = (
    "A tree asks one question at each node, and the rows that give the same answer go the same "
    "way. We want the question after which the classes are mixed least, so we try each in turn.\n\n"
)
CHAPTER = (PROSE * 3).join(
    [
        "# The root\n\nEntropy(S) = -(9/14)log2(9/14) - (5/14)log2(5/14) = 0.940\n\n",
        "## Outlook\n\n- sunny: 2 yes, 3 no\n- overcast: 4 yes, 0 no\n- rain: 3 yes, 2 no\n\n",
        "Gain(S, Outlook) = 0.940 - (5/14 × 0.971 + 4/14 × 0 + 5/14 × 0.971) = 0.247\n\n",
        "Gain(S, Temperature) = 0.029, Gain(S, Humidity) = 0.151, Gain(S, Wind) = 0.084\n\n",
        "## The sunny branch\n\nEntropy(S) = -(2/5)log2(2/5) - (3/5)log2(3/5) = 0.971\n\n",
        "Gain(S, Temperature) = 0.571, Gain(S, Humidity) = 0.971, Gain(S, Wind) = 0.020\n\n",
    ]
)


def training_log(lines):
    """Pasted output of a program, in which every line has figures and names an entropy."""
    epochs = (
        f"epoch {n}: loss = {1 / (n + 1):.4f}, entropy = {0.9 - n / lines / 2:.4f}, acc = 0.{n:04}"
        for n in range(lines)
    )
    return CHAPTER + "```\n" + "\n".join(epochs) + "\n```\n"


def processor_time(*arguments):
    """The least of five runs."""
    times = []
    for _ in range(5):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def main():
    floor = processor_time("-c", "pass")
    print(f"Python's start{floor:16.3f} s")
    with tempfile.TemporaryDirectory() as folder:
        posts = [Path(name) for name in sys.argv[1:]]
        texts = {f"post-{n}.md": (CHAPTER * (n // len(CHAPTER) + 1))[:n] for n in SIZES}
        texts |= {f"log-{lines}.md": training_log(lines) for lines in LOGS}
        for name, text in () if posts else texts.items():
            posts.append(Path(folder) / name)
            posts[-1].write_text(text, encoding="utf-8")
        for post in posts:
            seconds = processor_time("-m", "verify", "check", str(post))
            size = post.stat().st_size / 1000
            ratio = f"{seconds / floor:.0f} times the start"
            print(f"{post.name:16}{size:5.0f} kB{seconds:6.2f} s  {ratio}")


if __name__ == "__main__":
    main()
