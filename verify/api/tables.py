"""`verify.load`."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

from verify.data import loader
from verify.data.table import Table

_Arguments = ParamSpec("_Arguments")


def _warning(read: Callable[_Arguments, Table]) -> Callable[_Arguments, Table]:
    """Python's warnings say what the commands say on standard error."""

    @wraps(read)
    def load(*arguments: Any, **options: Any) -> Table:
        table = read(*arguments, **options)
        # A Table has had its warnings, and X and y leave nothing to guess.
        if len(arguments) == 1 and "y" not in options and not isinstance(arguments[0], Table):
            from verify.reports.reading import reading_warnings

            for warning in reading_warnings(table):
                warnings.warn(warning, stacklevel=2)
        return table

    return load


load = _warning(loader.load)
