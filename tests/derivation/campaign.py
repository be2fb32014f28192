"""`python -m tests.derivation.campaign [FORMAT...]` checks our own derivations as anyone's post.

Each must come out clean, and a copy with one figure spoiled must not. The format `pdf` is the LaTeX
compiled by xelatex.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

import verify
from tools.worked_derivations import FOLDERS, PICTURES, WORKED_EXAMPLES, arguments
from verify.cli import cli

OTHERS = [
    "weather",
    "weather --rules c45 --notation mitchell",
    "weather-numeric --rules cart",
    "loan-lihang --rules c45 --notation lihang",
    "loan-tan --rules cart",
    "hours-played --rules cart-regression --max-depth 2",
]
_RESULT = re.compile(r"(?:\\approx|≈(?:</mo><mn>)?) ?\d+\.(\d)\d\d?(?![\d)]| ?(?:\\times|[-+−×]))")


def derived(options, form):
    run = CliRunner().invoke(cli, ["derive", *options, "--format", form.replace("pdf", "tex")])
    assert run.exit_code == 0, run.output
    return run.stdout


def checked(text, form, folder):
    source = folder / f"d.{form.replace('pdf', 'tex')}"
    source.write_text(text, encoding="utf-8")
    if form == "pdf":
        command = ["xelatex", "-halt-on-error", "-interaction=batchmode", source.name]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return verify.check(folder / f"d.{form}").findings


def alarms(findings):
    return [finding for finding in findings if finding.verdict == "wrong" or finding.suspect]


def spoiled(text, seed):
    """With another first decimal in one result, and that result."""
    results = list(_RESULT.finditer(text)) or list(re.finditer(r"\d\.(\d)\d+", text))
    at = random.Random(seed).choice(results).start(1)
    text = f"{text[:at]}{(int(text[at]) + 3) % 10}{text[at + 1 :]}"
    return text, re.search(r"\d+\.$", text[at - 9 : at])[0] + re.match(r"\d+", text[at:])[0]


def derivations():
    yield from ((WORKED_EXAMPLES, command) for command in OTHERS)
    for folder, (_, examples) in FOLDERS.items():
        commands = (command for name, (_, command) in examples.items() if name not in PICTURES)
        yield from ((WORKED_EXAMPLES / folder, command) for command in commands)


def examine(options, form, folder):
    text = derived(options, form)
    findings = checked(text, form, folder)
    faults = [f"{f.page or f.line}: {f.message}" for f in alarms(findings)]
    text, figure = spoiled(text, " ".join(options))
    is_raised = any(f.printed.lstrip("-−") == figure for f in alarms(checked(text, form, folder)))
    counts = {
        "derivations": 1,
        "clean": not faults,
        "passed": sum(f.verdict in ("correct", "rounding") for f in findings),
        "unchecked": sum(f.verdict == "unchecked" for f in findings),
        "spoiled and raised": is_raised,
    }
    return counts, faults + [f"{figure} is not raised"] * (not is_raised)


if __name__ == "__main__":
    is_faulty = False
    for form in sys.argv[1:] or ["md", "pdf"]:
        total = Counter()
        for home, command in derivations():
            for lang in "en", "zh":
                with tempfile.TemporaryDirectory() as scratch, chdir(home):
                    counts, faults = examine(arguments(command, lang), form, Path(scratch))
                total.update(counts)
                is_faulty |= bool(faults)
                for fault in faults:
                    print(f"{command}, {lang}, {form}, {fault}", flush=True)
        print(f"{form}: " + ", ".join(f"{n} {name}" for name, n in total.items()))
    sys.exit(is_faulty)
