"""How much a file or table may hold."""

from verify.errors import LimitError
from verify.wording import Message

MAX_ROWS = 1_000_000
"""Lines of a file or sheet. Arrays and DataFrames are already in memory, and have no limit."""
MAX_COLUMNS = 10_000
MAX_CELLS = 10_000_000
MAX_CELL_LENGTH = 10_000
MAX_UNPACKED_BYTES = 128 * 2**20
"""The size of a workbook once unzipped."""


def check_size(name: Message | str, rows: int, columns: int = 1) -> None:
    for kind, count, limit in (
        ("rows", rows, MAX_ROWS),
        ("columns", columns, MAX_COLUMNS),
        ("cells", rows * columns, MAX_CELLS),
    ):
        if count > limit:
            raise LimitError(
                Message(f"limits.{kind}", source=name, n=f"{count:,}", limit=f"{limit:,}")
            )
