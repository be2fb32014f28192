"""Everything that the package raises on purpose."""

from collections.abc import Iterable
from typing import Self

from verify.wording import Message

_MOST_LISTED = 60


class VerifyError(Exception):
    """The job could not be done. The message names the cause."""

    def text(self, lang: str = "en") -> str:
        """The message in English or Chinese."""
        said = self.args[0] if self.args else None
        return said.text(lang) if isinstance(said, Message) else str(self)

    def at(self, place: object) -> Self:
        """The same error, saying first where it arose."""
        return type(self)(Message("place.error", place=place, error=self.args[0]))


class InputError(VerifyError, ValueError):
    """A table, claim, tree or option is not usable as given."""


class LimitError(VerifyError):
    """The input, or an exact answer to it, passes a stated limit."""


class UndecidedError(LimitError):
    """Two numbers agree to the highest precision tried, and no proof says that they are equal."""


def unknown_name(kind: Message | str, given: object, choices: Iterable[str]) -> InputError:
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
    hint = Message("common.did you mean", name=by_folded[near[0]]) if near else ""
    listed: Message | str = ", ".join(names[:_MOST_LISTED]) or Message("common.none")
    if len(names) > _MOST_LISTED:
        listed = Message("common.and more", listed=listed, n=len(names) - _MOST_LISTED)
    return InputError(
        Message("common.unknown name", kind=kind, given=given, hint=hint, choices=listed)
    )
