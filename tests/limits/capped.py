"""Running the command with little memory and time to spend."""

import subprocess
import sys

import pytest


def run_capped(*arguments):
    if sys.platform != "linux":
        pytest.skip("needs a cap on address space")
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    command = [sys.executable, "-m", "verify", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=cap)
