import os
import subprocess
import sys
from contextlib import suppress

import pytest

pty = pytest.importorskip("pty")
CLAIMS = 'version = 1\ndata = "watermelon-2.0"\nclaims = [{ attribute = "色泽", gain = 0.3 }]'


def on_console(encoding, *arguments):
    ours, theirs = pty.openpty()
    env = {**os.environ, "PYTHONIOENCODING": encoding, "TERM": "dumb"}
    command = [sys.executable, "-m", "verify", *arguments]
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env), suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 1 << 16):
            shown += chunk
    os.close(ours)
    return shown.decode(encoding)


@pytest.mark.parametrize(
    ("encoding", "arguments", "expected"),
    [
        ("gbk", "derive watermelon-2.0a --lang zh --node 1", "| D~^1 | 色泽 = 乌黑 |"),
        ("cp1252", "derive weather --format text", "+- outlook = overcast -> yes"),
        ("gbk", "check {claims}", "Gain(D, 色泽) ≈ 0.9975 - (6/17 ×"),
    ],
)
def test_a_console_gets_signs_that_it_has(saved, encoding, arguments, expected):
    claims = saved(CLAIMS, "claims.toml")
    shown = on_console(encoding, *(word.format(claims=claims) for word in arguments.split()))
    assert expected in shown
    assert "\\u" not in shown


def test_names_that_a_console_lacks_are_escaped():
    assert "\\u7eb9\\u7406" in on_console("cp1252", "derive", "watermelon-2.0", "--format", "text")
