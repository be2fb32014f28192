"""A program in any language, spoken to in JSON Lines: a table in, a tree out."""

import json
import os
import signal
import subprocess
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import Any

from verify.data.table import Nominal
from verify.errors import InputError
from verify.files import reason_of
from verify.oracle.conform.examples import Example
from verify.oracle.conform.search import Learner, Misbehaved, Mishap, SkipTable
from verify.oracle.predictions import Probe
from verify.trees.json_form import rules_record
from verify.trees.rules import Rules
from verify.wording import Message

PROTOCOL_VERSION = 1
MAX_LINE_BYTES = 1 << 24
_LOG_LINES = 15


def request(example: Example, rules: Rules, asked: Sequence[Probe] | None = None) -> dict[str, Any]:
    """`asked` are the rows to predict, unless predictions are not wanted at all."""
    table = example.table
    record = {
        "version": PROTOCOL_VERSION,
        "rules": rules_record(rules),
        "attributes": [
            {"name": column.name, "type": "nominal", "values": list(column.values)}
            if isinstance(column, Nominal)
            else {"name": column.name, "type": "continuous"}
            for column in table.attributes
        ],
        "classes": [] if example.regression else list(table.target.values),
        "rows": example.rows,
        "labels": example.y if example.regression else [str(label) for label in example.labels],
        "weights": example.row_weights or [1] * len(example.rows),
    }
    if example.regression:
        record["task"] = "regression"
    return record if asked is None else record | {"predict": [probe.cells for probe in asked]}


class Program(Learner):
    """One process answers table after table. It is started again after any mishap."""

    def __init__(
        self, command: Sequence[str], rules: Rules, timeout: float, predictions: bool = True
    ) -> None:
        self._asked = () if predictions else None
        self._command, self._rules, self._timeout = command, rules, timeout
        self._process: _Process | None = None

    def fit(self, example: Example) -> Any:
        return self._ask(example, self._asked)

    def can_predict(self, tree: Any) -> bool:
        return isinstance(tree.get("predictions"), list)

    def predict(
        self, example: Example, tree: Any, asked: Sequence[Probe]
    ) -> tuple[Any, list[object]]:
        """The rows to ask for depend on the tree, so the table is sent a second time."""
        again = self._ask(example, asked)
        answers = again.get("predictions")
        if not isinstance(answers, list) or len(answers) != len(asked):
            mishap = self._mishap("nonsense", Message("conform.prediction count", n=len(asked)))
            self.forget()
            raise mishap
        return tree if again | {"predictions": []} == tree else again, answers

    def _ask(self, example: Example, asked: Sequence[Probe] | None) -> Any:
        line = json.dumps(request(example, self._rules, asked)).encode() + b"\n"
        try:
            return self._tree(self._exchange(line))
        except Misbehaved:
            self.forget()
            raise

    def forget(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None

    def _exchange(self, line: bytes) -> bytes:
        while True:
            reused = self._process is not None
            self._process = process = self._process or _Process(self._command)
            process.send(line)
            try:
                if answer := process.receive(self._timeout):
                    return answer
                status = process.status(self._timeout)
            except (Empty, subprocess.TimeoutExpired):
                raise self._mishap(
                    "stall", Message("conform.no answer", seconds=f"{self._timeout:g}")
                ) from None
            if status or not reused:
                raise self._mishap("crash", _ending(status))
            self.forget()  # it answers one table a run

    def _tree(self, line: bytes) -> Any:
        if len(line) > MAX_LINE_BYTES:
            raise self._mishap("nonsense", Message("conform.long line", most=MAX_LINE_BYTES >> 20))
        try:
            answer = json.loads(line)
        except (ValueError, RecursionError):
            answer = None
        if isinstance(answer, str | int | float):
            return {"label": answer}  # nested dicts without a split
        if not isinstance(answer, dict):
            shown = line[:120].decode(errors="replace").strip()
            raise self._mishap("nonsense", Message("conform.no json", text=shown))
        if isinstance(answer.get("error"), str):
            raise self._mishap("error", answer["error"][:500])
        if isinstance(answer.get("skip"), str):
            raise SkipTable(answer["skip"])
        return answer

    def _mishap(self, kind: Mishap, detail: Message | str) -> Misbehaved:
        assert self._process
        self._process.stop()
        return Misbehaved(kind, detail, b"".join(self._process.log).decode(errors="replace"))


def _ending(status: int) -> Message:
    if status < 0:
        return Message("conform.signal", n=-status, name=signal.strsignal(-status))
    return Message("conform.exited", n=status)


class _Process:
    """Each pipe has a thread, so that a program which ignores one cannot block us."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise InputError(
                Message("conform.cannot run", command=command[0], error=reason_of(error))
            ) from None
        self.log: deque[bytes] = deque(maxlen=_LOG_LINES)
        self._requests: Queue[bytes | None] = Queue()
        self._answers: Queue[bytes] = Queue(maxsize=1)
        self._stopped = False
        self._logger = Thread(target=self._keep_log, daemon=True)
        self._logger.start()
        Thread(target=self._write, daemon=True).start()
        Thread(target=self._read, daemon=True).start()

    def send(self, line: bytes) -> None:
        self._requests.put(line)

    def receive(self, timeout: float) -> bytes:
        """The next line that is not blank, or nothing at the end of the output."""
        deadline = monotonic() + timeout
        while (line := self._answers.get(timeout=max(0, deadline - monotonic()))).isspace():
            if monotonic() > deadline:
                raise Empty
        return line

    def status(self, timeout: float) -> int:
        return self._child.wait(timeout)

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        self._requests.put(None)
        with suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(self._child.pid, signal.SIGKILL)  # with what a wrapper script started
            else:
                self._child.kill()
        self._child.wait()
        with suppress(Empty):
            self._answers.get_nowait()  # the reader may be waiting for room
        self._logger.join(1)

    def _write(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            while line := self._requests.get():
                pipe.write(line)
                pipe.flush()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as pipe:
            while (line := pipe.readline(MAX_LINE_BYTES + 1)) and not self._stopped:
                self._answers.put(line)
        if not self._stopped:
            self._answers.put(b"")

    def _keep_log(self) -> None:
        assert self._child.stderr
        with self._child.stderr as pipe:
            while line := pipe.readline(500):
                self.log.append(line)
