"""Everything that the package raises on purpose."""

from collections.abc import Iterable

_MOST_LISTED = 60


class VerifyError(Exception):
    """The job could not be done. The message names the cause."""


class InputError(VerifyError, ValueError):
    """A table, claim, tree or option is not usable as given."""


class LimitError(VerifyError):
    """The input, or an exact answer to it, passes a stated limit."""


class UndecidedError(LimitError):
    """Two numbers agree to the highest precision tried, and no proof says that they are equal."""


def unknown_name(kind: str, given: object, choices: Iterable[str]) -> InputError:
    """An error that says what came, what was probably meant and what is allowed."""
    from difflib import get_close_matches

    names = list(choices)
    by_folded = {name.casefold(): name for name in names}
    folded = str(given).casefold()[:200]
    near = (
        get_close_matches(folded, by_folded, n=1, cutoff=0.8)
        or [word for word in folded.replace("_", " ").split() if word in by_folded]
        or get_close_matches(folded, by_folded, n=1, cutoff=0.5)
    )
    hint = f" Did you mean {by_folded[near[0]]!r}?" if near else ""
    more = len(names) - _MOST_LISTED
    listed = ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
    return InputError(f"unknown {kind} {given!r}.{hint} Choose from: {listed or '(none)'}")
