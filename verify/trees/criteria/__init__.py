"""What splits are scored by. Each module here defines a `Criterion`, and is found by being here."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules

from verify.trees.criteria.base import CRITERIA, Criterion
from verify.trees.quantities import Quantity

__all__ = ["CRITERIA", "MEASURED_BY", "Criterion"]

_CLASSICS = ["entropy", "gain_ratio", "gini", "error"]
for _module in (*_CLASSICS, *(found.name for found in iter_modules(__path__))):
    import_module(f"{__name__}.{_module}")


def _named(criteria: Iterable[type[Criterion]]) -> dict[Quantity, type[Criterion]]:
    found: dict[Quantity, type[Criterion]] = {}
    for criterion in criteria:
        for quantity in criterion.quantities():
            found.setdefault(quantity, criterion)
    return found


MEASURED_BY = _named(CRITERIA.values())
"""The criterion that defines each impurity, index and decrease."""
