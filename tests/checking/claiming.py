"""Checking a few claims, written as in a claims file."""

import tempfile
from pathlib import Path

import verify


def report(*claims, data="watermelon-2.0", top=""):
    entries = "".join(f"{{ line = {n}, {claim} }},\n" for n, claim in enumerate(claims, 1))
    named = f'data = "{data}"' if data else ""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "claims.toml"
        path.write_text(f"version = 1\n{named}\n{top}\nclaims = [\n{entries}]\n", encoding="utf-8")
        return verify.check(path)


def result(*claims, **options):
    """The last finding."""
    return report(*claims, **options).findings[-1]


def wrong(*claims, **options):
    """Each wrong figure with what it should be."""
    findings = report(*claims, **options).findings
    return [(f.printed, f.right) for f in findings if f.verdict == "wrong"]
