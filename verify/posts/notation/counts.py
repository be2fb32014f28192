"""Rows counted by class, in the many ways of saying `4 yes, 2 no`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Number

POSITIVE = (
    "yes",
    "positive",
    "pos",
    "true",
    "是",
    "正",
    "正例",
    "正类",
    "正样本",
    "好瓜",
    "+",
    "p",
    "y",
)
NEGATIVE = (
    *("no", "negative", "neg", "false", "否", "反", "负", "反例", "负例", "负类", "反类"),
    *("负样本", "反样本", "坏瓜", "-", "n"),
)
_ROWS = r"(?:samples?|examples?|instances?|rows?|cases?|records?|tuples?|observations?|days?)"
_ROWS_ZH = r"(?:[个条例]?(?:训练)?(?:样本|样例|实例|记录|数据|元组)|[个条例人天])"
_COUNT = r"(?<![\d./_^{A-Za-z])(?P<count>\d{1,7})(?![\d/%]|\.\d)"
_BETWEEN = re.compile(r"(?:'?e?s\b)?(?:\([^()]{1,8}\))?[\"'\s,;、/&|]*(?:and|vs\.?|和|与|及)?\s*")
_TOTAL = re.compile(
    rf"(?<![<>≤≥…~-])(?<![<>≤≥] ){_COUNT}\s*(?:{_ROWS}|{_ROWS_ZH})?\s*(?:[(:\[]"
    r"|(?<=\D),?\s*(?:其中有?|with|of which)?)\s*$"
)


@dataclass(frozen=True)
class Counted:
    start: int
    end: int
    counts: tuple[tuple[str, Number], ...]
    total: Number | None


class CountReader:
    def __init__(self, labels: Iterable[str], origin: Origin) -> None:
        """`labels` are the classes of the tables that the post prints."""
        self.origin = origin
        names = {name.casefold() for name in (*POSITIVE, *NEGATIVE, *labels)} - set("+-pny")
        names = {name for name in names if not name[:1].isdigit() and name}
        known = "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
        label = rf"(?i:{known})(?:(?=e?s\b)|(?![A-Za-z]))|[A-Z] ?类|(?i:class) \w\b|C_?\{{?\d\}}?"
        self._label = re.compile(rf"(?:{label}|[-+pnPNY])")
        self._count_first = re.compile(
            rf"{_COUNT}\s*(?:(?:{_ROWS}|{_ROWS_ZH})\s*)?(?:(?:are|is|of|in|with|say|为"
            r"|属于)\s*)?[\"']?"
            rf"(?P<label>{label}|(?<=\d)[A-Z]\b|[-+](?![ ]*[\d(.{{A-Za-z])|(?<=\")[-+])"
        )
        self._label_first = re.compile(
            rf"(?<![A-Za-z])(?P<label>{label})[\"']?(?:\([^()]{{1,8}}\))?\s*"
            rf"(?:{_ROWS}|实例|样本|的)?(?:数量|个数|数|count)?\s*(?:[:=(]|共?有|为)?\s*{_COUNT}\)?"
            rf"(?:\s*{_ROWS_ZH})?(?! *[-+*×] *\d)"
        )

    def is_label(self, text: str) -> bool:
        return bool(self._label.fullmatch(text))

    def tallies(self, line: Traced) -> Iterator[Counted]:
        """Each run of two or more counts of different classes."""
        runs = [
            *self._runs(self._count_first, line.text),
            *self._runs(self._label_first, line.text),
        ]
        done = 0
        for run in sorted(runs, key=lambda run: (run[0].start(), -len(run))):
            if len(run) > 1 and run[0].start() >= done:
                start = run[0].start()
                total = _TOTAL.search(line.text, max(done, start - 24), start)
                done = run[-1].end()
                counts = tuple((item["label"], self._count(line, item)) for item in run)
                first = total.start() if total else start
                yield Counted(first, done, counts, self._count(line, total) if total else None)

    def single(self, line: Traced) -> tuple[str, Number] | None:
        """A line that is one class's count, such as `Yes = 3`."""
        text = line.stripped("- ,;.。")
        found = self._label_first.fullmatch(text.text) or self._count_first.fullmatch(text.text)
        return (found["label"], self._count(text, found)) if found else None

    def _count(self, line: Traced, found: re.Match[str]) -> Number:
        return self.origin.number(line[slice(*found.span("count"))])

    @staticmethod
    def _runs(pattern: re.Pattern[str], text: str) -> list[list[re.Match[str]]]:
        runs: list[list[re.Match[str]]] = []
        for item in pattern.finditer(text):
            run = runs[-1] if runs else []
            is_next = run and _BETWEEN.fullmatch(text, run[-1].end(), item.start())
            if is_next and all(item["label"] != other["label"] for other in run):
                run.append(item)
            else:
                runs.append([item])
        return runs
