"""Start-up, progress, interruption and threads."""

import os
import random
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import verify
from tests.speed.tables import outline
from verify.trees.progress import reporting


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", "import verify"],
        ["-m", "verify", "--help"],
        ["-c", "import verify; verify.grow('weather')"],
    ],
)
def test_neither_sympy_nor_numpy_is_loaded(arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "verify" in loaded
    assert not loaded & {"sympy", "numpy"}


def noisy(rows, seed=0):
    chance = np.random.default_rng(seed)
    X = chance.integers(0, 50, (rows, 4)).astype(float)
    X[chance.random(X.shape) < 0.05] = np.nan
    return X, chance.integers(0, 3, rows)


@pytest.mark.parametrize("rows", [30, 600], ids=["plain path", "bulk path"])
def test_growth_reports_rising_progress_to_the_end(rows):
    shares = []
    with reporting(lambda done, total: shares.append(done / total)):
        verify.grow(verify.load(*noisy(rows)), "sklearn")
    assert (shares[0], shares[-1]) == (0, 1)
    assert shares == sorted(set(shares))
    assert len(shares) > 5


@pytest.fixture
def long_work(tmp_path):
    """A command whose tree is 20,000 levels deep."""
    table = tmp_path / "deep.csv"
    table.write_text("x,class\n" + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(20_000)))
    return [sys.executable, "-m", "verify", "derive", table, "-o", tmp_path / "out.txt"]


def read_until(terminal, wanted=None):
    shown = b""
    while not (wanted and wanted in shown) and select.select([terminal], [], [], 60)[0]:
        try:
            more = os.read(terminal, 4096)
        except OSError:  # how Linux says that the other end has closed
            break
        if not more:
            break
        shown += more
    return shown


def test_a_terminal_shows_progress_and_ctrl_c_ends_cleanly(long_work):
    terminal, device = pytest.importorskip("pty").openpty()
    with subprocess.Popen(
        long_work,
        stdout=subprocess.PIPE,
        stderr=device,
        env={"TERM": "xterm", "PYTHONPATH": os.pathsep.join(sys.path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    ) as process:
        os.close(device)
        try:
            before = read_until(terminal, b"1%")
            process.send_signal(signal.SIGINT)
            after = read_until(terminal)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(terminal)
        assert process.stdout.read() == b""
    assert b"Growing" in before
    assert b"\x1b[?25h" in after  # the cursor is back
    assert after.rstrip().endswith(b"verify: interrupted")
    assert b"Traceback" not in after
    assert [path.name for path in long_work[-1].parent.iterdir()] == ["deep.csv"]


def test_a_pipe_gets_no_progress():
    command = [sys.executable, "-m", "verify", "derive", "weather", "--format", "text"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


def test_threads_that_share_tables_and_trees_get_what_one_thread_gets():
    X, y = noisy(150)
    model = DecisionTreeClassifier(random_state=0).fit(X, y)

    def jobs():
        table = verify.load(X, y)
        shared = verify.grow(verify.load(X, y), min_weight=4)

        def grown(rules, **overrides):
            nodes = outline(verify.grow(table, rules, **overrides).nodes)
            return [(label, test and repr(test)) for label, test, _ in nodes]

        return [
            lambda: grown("sklearn"),
            lambda: grown("j48"),
            lambda: grown("cart", min_weight=2),
            lambda: verify.judge(model, table).counts,
            lambda: verify.judge(shared, table).counts,
            lambda: shared.evaluate().predicted,
            lambda: shared.prune("post", range(1, 40)).evaluate(range(1, 40)).accuracy,
            lambda: [position.sample.counts for position in shared.root.walk()],
            lambda: verify.gain_ratio([[3, 4], [5, 1]]).round(200),
        ]

    expected, fresh = [job() for job in jobs()], jobs()
    order = random.Random(0).sample([*range(len(fresh))] * 3, 3 * len(fresh))
    interval, heard = sys.getswitchinterval(), []
    sys.setswitchinterval(1e-5)
    try:
        with reporting(lambda done, total: heard.append(done)), ThreadPoolExecutor(6) as pool:
            found = list(pool.map(lambda index: fresh[index](), order))
    finally:
        sys.setswitchinterval(interval)
    assert found == [expected[index] for index in order]
    assert not heard
