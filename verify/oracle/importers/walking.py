"""Reading a nested tree of any depth into a flat list."""

from collections.abc import Callable
from typing import Any

from verify.errors import InputError, LimitError
from verify.oracle.given import GivenNode
from verify.wording import Message

MAX_NODES = 1_000_000
"""Also what ends a structure that contains itself."""


class Queue:
    """Nodes yet to be read. A reader adds each node's children and gets their numbers."""

    def __init__(self, root: Any) -> None:
        self._entries: list[tuple[Any, int, str]] = [(root, 0, "")]
        self._current = 0

    def add(self, child: Any, step: str) -> int:
        if len(self._entries) >= MAX_NODES:
            raise LimitError(Message("given.many nodes", most=f"{MAX_NODES:,}"))
        self._entries.append((child, self._current, step))
        return len(self._entries) - 1

    def read(self, reader: Callable[[Any], GivenNode]) -> list[GivenNode]:
        nodes = []
        for self._current, (raw, _, _) in enumerate(self._entries):  # noqa: B020  (it grows)
            try:
                nodes.append(reader(raw))
            except InputError as error:
                raise InputError(
                    Message("given.at", place=self._place(), error=error.args[0])
                ) from None
        return nodes

    def _place(self) -> Message:
        steps, index = [], self._current
        while index:
            _, index, step = self._entries[index]
            steps.append(step)
        return (
            Message("given.node at", path=", ".join(reversed(steps)))
            if steps
            else Message("given.root")
        )
