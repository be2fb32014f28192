"""`load`: a bundled name or a file becomes a table."""

import csv
import os
import re
from collections.abc import Sequence
from pathlib import Path

from verify.data.table import Column, Continuous, Nominal, Table
from verify.errors import unknown_name
from verify.exact import rational

_BUNDLED = Path(__file__).parent / "bundled"
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def load(
    source: str | os.PathLike[str] | Table,
    *,
    target: str | None = None,
    nominal: Sequence[str] = (),
) -> Table:
    """Read a table. Naming the row-number column in `nominal` makes it an attribute."""
    if isinstance(source, Table):
        return source
    path = Path(source)
    if not path.is_file():
        path = _BUNDLED / f"{source}.csv"
    if not path.is_file():
        raise unknown_name("table", str(source), sorted(p.stem for p in _BUNDLED.glob("*.csv")))
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    cells = {
        name: [None if row[i] in ("", "-", "?") else row[i] for row in rows]
        for i, name in enumerate(header)
    }
    target = target or header[-1]
    labels = Nominal.of(target, cells.pop(target))
    ids = Nominal.of(header[0], cells[header[0]]) if header[0] in ("编号", "ID") else None
    attributes: list[Column] = []
    for name, column in cells.items():
        if name in nominal or not all(c is None or _NUMBER.fullmatch(c) for c in column):
            attributes.append(Nominal.of(name, column))
        elif ids is None or name != ids.name:
            attributes.append(Continuous.of(name, [rational(c) if c else None for c in column]))
    return Table(tuple(attributes), labels, ids=ids, name=path.stem)
