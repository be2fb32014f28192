"""How far long work has come. A listener hears only the thread that set it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

_STEPS = 1000
_listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: Callable[[int, int], None]) -> Iterator[None]:
    """Within this, growing and judging call `listener(done, total)` as they go."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def quietly() -> AbstractContextManager[None]:
    """For small jobs within a larger one."""
    return reporting(lambda done, total: None)


class Progress:
    """One job, of which parts that add up to 1 get done."""

    def __init__(self) -> None:
        self._listener, self._done, self._told = _listener.get(), 0.0, -1
        self.advance(0)

    def advance(self, part: float) -> None:
        self._done += part
        if self._listener and (steps := min(round(self._done * _STEPS), _STEPS)) > self._told:
            self._told = steps
            self._listener(steps, _STEPS)
