"""The table as R held it: its names, its factors and its truth values."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from verify.data.loader import load
from verify.data.table import Column, Continuous, Nominal, Ordinal, Table, cell_at
from verify.errors import InputError
from verify.oracle.importers.naming import attribute, find_value
from verify.oracle.rpart.fit import FitSplit, RpartFit
from verify.wording import Message


def r_name(name: str) -> str:
    """As `read.csv` and `data.frame` rewrite it.

    >>> r_name("mean radius (cm)"), r_name("2nd")
    ('mean.radius..cm.', 'X2nd')
    """
    plain = re.match(r"[^\W\d_]|\.(?!\d)", name)
    return re.sub(r"[^\w.]", ".", name if plain else f"X{name}")


def _bare(variable: str) -> str:
    wrapped = re.fullmatch(r"(?:as\.)?factor\((.+)\)", variable)
    return (wrapped[1] if wrapped else variable).strip("`")


def find_column(table: Table, variable: str) -> Column | None:
    """The target too."""
    name, columns = _bare(variable), (*table.attributes, table.target)
    for spelt, wanted in ((str, variable), (str, name), (r_name, name)):
        if column := next((c for c in columns if spelt(c.name) == wanted), None):
            return column
    # R numbers unnamed columns from 1, and we from 0.
    unnamed = all(column.name == f"x{place}" for place, column in enumerate(table.attributes))
    place = re.fullmatch(r"[VX]([1-9]\d{0,5})", name)
    if unnamed and place and int(place[1]) <= len(table.attributes):
        return table.attributes[int(place[1]) - 1]
    return None


def column_for(table: Table, variable: str) -> Column:
    column = find_column(table, variable)
    if column is None and re.fullmatch(r"[\w.]+\(.*\)", _bare(variable)):
        raise InputError(Message("rpart.computed", term=variable[:60]))
    column = column or attribute(table, _bare(variable))
    if column is table.target:
        raise InputError(Message("rpart.splits the target", name=column.name))
    return column


def check_response(table: Table, response: str) -> None:
    if (column := find_column(table, response)) and column is not table.target:
        raise InputError(Message("rpart.other target", name=column.name, target=table.target.name))


def as_r_held_it(table: Table, fit: RpartFit) -> Table:
    """With each variable of the kind that the fit shows; for an export, only its own, in order."""
    splits = [node.split for node in fit.nodes.values() if node.split]
    is_factor = {split.variable: split.cut is None for split in splits}
    if variables := fit.variables:
        is_factor = {name: name in variables.levels for name in variables.predictors}
        check_response(table, variables.response)
    columns = {variable: column_for(table, variable) for variable in is_factor}
    nominal, continuous = [], []
    for variable, column in columns.items():
        if is_factor[variable] and type(column) is not Nominal and not isinstance(column, Ordinal):
            nominal.append(column.name)
        elif not is_factor[variable] and not isinstance(column, Continuous):
            continuous.append(column.name)
    if nominal or continuous:
        table = load(table, nominal=nominal or None, continuous=continuous or None)
    if not variables:
        return table
    own = {variable: table.column(column.name) for variable, column in columns.items()}
    for variable in variables.ordered:
        own[variable] = _ordered(own[variable], variables.levels[variable])
    return replace(table, attributes=tuple(own.values()))


def _ordered(column: Column, levels: Sequence[str]) -> Ordinal:
    if isinstance(column, Ordinal):
        return column
    assert isinstance(column, Nominal)
    codes = {level: find_value(column, level) for level in levels}
    names = [level if code is None else column.values[code] for level, code in codes.items()]
    cells = [cell_at(column, row) for row in range(len(column.codes))]
    return Ordinal.ranking(column.name, cells, names)


def level_groups(split: FitSplit, known: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    """The levels on the left and on the right. A printed level may itself hold commas."""
    assert split.groups
    wide = sorted((level for level in known if "," in level), key=len, reverse=True)
    level = re.compile("|".join([*(f"{re.escape(name)}(?=,|$)" for name in wide), "[^,]+"]))
    groups = (level.findall(group) if isinstance(group, str) else group for group in split.groups)
    return tuple(tuple(name.strip() for name in group) for group in groups)
