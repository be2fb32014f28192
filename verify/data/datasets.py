"""The textbook tables that come with the package."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from verify.data.draft import Draft
from verify.data.inference.layout import draft_of_rows
from verify.data.options import Options
from verify.data.reading import Reading
from verify.files import read_bytes

WATERMELON_TRAINING_ROWS = ("1", "2", "3", "6", "7", "10", "14", "15", "16", "17")
"""Zhou's table 4.2 trains on these rows of watermelon-2.0 and validates on the rest."""

WATERMELON_ENGLISH: Mapping[str, str] = {
    "编号": "ID",
    "色泽": "color", "青绿": "green", "乌黑": "dark", "浅白": "light",
    "根蒂": "root", "蜷缩": "curly", "稍蜷": "slightly curly", "硬挺": "straight",
    "敲声": "sound", "浊响": "muffled", "沉闷": "dull", "清脆": "crisp",
    "纹理": "texture", "清晰": "clear", "稍糊": "slightly blurry", "模糊": "blurry",
    "脐部": "umbilicus", "凹陷": "hollow", "稍凹": "slightly hollow", "平坦": "flat",
    "触感": "surface", "硬滑": "hard", "软粘": "soft",
    "密度": "density", "含糖率": "sugar",
    "好瓜": "ripe", "是": "yes", "否": "no",
}  # fmt: skip


@dataclass(frozen=True)
class Dataset:
    """Its book and a note on it are in the wording, under `datasets`."""

    name: str
    translates: str | None = None
    """The table of which this is the English copy."""

    def draft(self, options: Options) -> Draft:
        path = Path(__file__).parent / "bundled" / f"{self.translates or self.name}.csv"
        names = WATERMELON_ENGLISH if self.translates else {}
        header, *rows = (
            [names.get(cell, cell) for cell in row]
            for row in csv.reader(read_bytes(path).decode().splitlines())
        )
        return draft_of_rows(self.name, header, rows, options, Reading("bundled"))


_WATERMELONS = ("watermelon-2.0", "watermelon-2.0a", "watermelon-3.0")
_OTHERS = (
    "loan-lihang", "weather", "weather-numeric", "weather-numeric-quinlan", "all-electronics",
    "loan-tan", "restaurant", "li-hang-5.2", "li-hang-8.2", "hours-played",
)  # fmt: skip
DATASETS: Mapping[str, Dataset] = {
    **{name: Dataset(name) for name in _WATERMELONS},
    **{f"{name}-en": Dataset(f"{name}-en", name) for name in _WATERMELONS},
    **{name: Dataset(name) for name in _OTHERS},
}
