"""A seeded choice of validation rows, the same on every machine and Python version."""

from fractions import Fraction
from hashlib import sha256

from verify.data.table import Table
from verify.errors import InputError
from verify.exact import decimal_text
from verify.wording import Message


def held_out(table: Table, share: Fraction, seed: int, by_class: bool = True) -> tuple[int, ...]:
    """`share` of the rows, rounded half up, with each class in about its own proportion.

    Each class is shuffled by the SHA-256 of `seed:row`, and rows are taken from the classes in
    turn, each time from the one that has given the least of itself.
    """
    size = int(share * len(table) + Fraction(1, 2))
    if not 0 < size < len(table):
        raise InputError(
            Message("derive.share takes", share=decimal_text(share), size=size, rows=len(table))
        )
    classes: dict[int, list[int]] = {}
    for row in sorted(range(len(table)), key=lambda r: sha256(f"{seed}:{r}".encode()).digest()):
        classes.setdefault(table.target.codes[row] if by_class else 0, []).append(row)
    turns = {
        row: Fraction(2 * place + 1, 2 * len(rows))
        for rows in classes.values()
        for place, row in enumerate(rows)
    }
    return tuple(sorted(sorted(turns, key=turns.__getitem__)[:size]))
