"""`verify.exercise`."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from verify.api.derivations import DOCUMENTS
from verify.api.tables import table_of
from verify.api.trees import Tree, grow
from verify.data.table import Table
from verify.data.writers import to_csv
from verify.derivation.builder import derive_steps
from verify.derivation.exercises.plan import MAX_VARIANTS, Plan, check_range
from verify.derivation.exercises.search import Problem, problems
from verify.derivation.presentation import Presentation
from verify.errors import InputError, unknown_name
from verify.files import read_bytes, write_files
from verify.reports.derivation import html
from verify.reports.derivation.blocks import Handout
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.derivation.exercise.key import TABLE_FILE, answer_key, source_notes
from verify.reports.derivation.exercise.sheet import question_sheet
from verify.reports.derivation.prose import Prose
from verify.trees.keywords import RuleKeywords
from verify.trees.rules import Rules, rule_set
from verify.trees.training_rows import suited
from verify.wording import Message

_DOCUMENT_FILES = {
    f"{name}.{form}": form for form in DOCUMENTS for name in ("questions", "answers")
}


@dataclass(frozen=True, eq=False, repr=False)
class Exercise:
    """A problem with its key. It prints as the question sheet, and shows so in a notebook."""

    _problem: Problem
    _options: Presentation
    _is_one_of_several: bool = False

    @property
    def table(self) -> Table:
        return self._problem.table

    @cached_property
    def tree(self) -> Tree:
        """The solution."""
        return grow(self.table, self._problem.rules)

    @property
    def notes(self) -> list[str]:
        """Which part of the teacher's table it takes, if not all. The key says so too."""
        return source_notes(self._problem)

    @cached_property
    def _writer(self) -> Writer:
        steps = derive_steps(self.tree, self._options, case=self._problem.case)
        return Writer(steps, self._problem.plan.lang)

    @cached_property
    def _sheet(self) -> Handout:
        return question_sheet(self._problem, self._writer, self._is_one_of_several)

    @cached_property
    def _key(self) -> Handout:
        return answer_key(self._problem, self._writer, self._is_one_of_several)

    def questions(self, format: str = "md") -> str:
        """The question sheet as "md", "html" or "tex"."""
        return DOCUMENTS[_known(format)](self._sheet)

    def answers(self, format: str = "md") -> str:
        """The key, with all the working, as "md", "html" or "tex"."""
        return DOCUMENTS[_known(format)](self._key)

    def variants(self, count: int) -> list["Exercise"]:
        """This exercise and others like it, `count` in all. Asking for more changes none."""
        check_range("variants", count, 1, MAX_VARIANTS)
        found = islice(problems(self._problem.plan), count)
        return [Exercise(problem, self._options, count > 1) for problem in found]

    def save(
        self,
        folder: str | os.PathLike[str],
        formats: str | Iterable[str] = (),
        *,
        variants: int | None = None,
        overwrite: bool = False,
    ) -> dict[Path, "Exercise"]:
        """Write table.csv, questions.md and answers.md, and the last two in `formats` too.

        Variants go into variant-1, variant-2, … there. It returns each folder with its exercise.
        """
        wanted = {"md", *map(_known, [formats] if isinstance(formats, str) else formats)}
        folders = _folders(Path(folder), variants)
        for each in folders:
            _check_free(each)
        made = dict(zip(folders, self.variants(variants) if variants else [self], strict=True))
        files = dict(file for at, one in made.items() for file in one._files(at, wanted))
        source = self._problem.plan.source
        own_file = None if source is None else source.reading.file
        write_files(files if overwrite else _new(files), source=own_file)
        return made

    def _files(self, folder: Path, formats: set[str]) -> Iterator[tuple[Path, bytes]]:
        table = to_csv(self.table)
        # Without the byte-order mark, Excel reads other alphabets in the system's own encoding.
        yield folder / TABLE_FILE, table.encode("utf-8" if table.isascii() else "utf-8-sig")
        # A sheet or key left from the exercise that is replaced would not fit the new table.
        left = {form for name, form in _DOCUMENT_FILES.items() if (folder / name).exists()}
        for form in sorted(formats | left):
            yield folder / f"questions.{form}", self.questions(form).encode()
            yield folder / f"answers.{form}", self.answers(form).encode()

    def __str__(self) -> str:
        return self.questions()

    def __repr__(self) -> str:
        problem = self._problem
        return f"<Exercise {problem.plan.seed}, variant {problem.variant}: {len(self.table)} rows>"

    def _repr_html_(self) -> str:
        return html.fragment(self._sheet)


def _known(form: str) -> str:
    if form not in DOCUMENTS:
        raise unknown_name(Message("derive.format"), form, DOCUMENTS)
    return form


def _folders(folder: Path, variants: int | None) -> list[Path]:
    if variants is None:
        return [folder]
    check_range("variants", variants, 1, MAX_VARIANTS)
    return [folder / f"variant-{number}" for number in range(1, variants + 1)]


def _check_free(folder: Path) -> None:
    for path in (folder, *folder.parents):
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(Message("exercise.in the way", file=path))
    for path in (folder / name for name in (TABLE_FILE, *_DOCUMENT_FILES)):
        if os.path.lexists(path) and not path.is_file():
            raise InputError(Message("exercise.in the way", file=path))


def _new(files: dict[Path, bytes]) -> dict[Path, bytes]:
    """The same exercise may be written again, to add a format or more variants."""
    for path, content in files.items():
        if path.exists() and read_bytes(path) != content:
            raise InputError(Message("exercise.exists", file=path))
    return {path: content for path, content in files.items() if not path.exists()}


def exercise(
    data: Any = None,
    rules: str | Rules = "id3",
    *,
    seed: int = 0,
    rows: int | None = None,
    attributes: int | None = None,
    depth: int | None = None,
    numeric: int | None = None,
    classes: int | None = None,
    topic: str | None = None,
    allow_ties: bool = False,
    lang: str = "en",
    notation: str = "zhou",
    places: int = 3,
    title: str | None = None,
    **overrides: Unpack[RuleKeywords],
) -> Exercise:
    """A problem to be worked by hand, on rows of `data` or else on an invented table.

    rules, overrides: as for `grow`.
    rows, attributes, depth: the size of the table, and the depth of its tree.
    numeric, classes, topic: of an invented table, how many attributes are numbers, whether it
        has 2 classes or 3, and its subject.
    allow_ties: accept ties, close calls and empty branches.
    lang, notation, places, title: as for `derive`.

    >>> exercise(seed=1, rows=12)
    <Exercise 1, variant 1: 12 rows>
    """
    Prose(lang)  # refuses an unknown language before any work is done
    options = Presentation(
        places=places, notation=notation, title=title, full=True, closed_forms=False
    )
    source, chosen = None if data is None else table_of(data), rule_set(rules, **overrides)
    if source is not None and "criterion" not in overrides:
        chosen = suited(chosen, source)
    plan = Plan(
        seed=seed,
        rules=chosen,
        lang=lang,
        source=source,
        rows=rows,
        attributes=attributes,
        numeric=numeric,
        classes=classes,
        depth=depth,
        topic=topic,
        allow_ties=allow_ties,
    )

    return Exercise(next(problems(plan)), options)
