"""Writing what was read from a post as a claims file, to be completed by hand."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict
from fractions import Fraction
from itertools import groupby
from typing import Any

from verify.checking import claims as said
from verify.checking.claims import Claim, Path, Setting, Sketch, Stage, Subject
from verify.checking.claims_file.paths import condition_text
from verify.checking.claims_file.schema import FIGURE_KEYS, VERSION
from verify.checking.findings import Audit
from verify.data.datasets import DATASETS
from verify.data.loader import load
from verify.data.table import MISSING, Continuous, Ordinal, Table
from verify.exact import decimal_text
from verify.formulas.syntax import Expr
from verify.trees.rules import changed_rules
from verify.wording import Message

_KEY_OF = {quantity: key for key, quantity in FIGURE_KEYS.items()}
Write = Callable[[Expr], str]


def claims_text(audit: Audit, write: Write) -> str:
    """`write` gives a formula as plain text."""
    readings = {
        id(finding.claim): finding.subject
        for finding in audit.findings
        if finding.subject and not finding.term
    }
    entries = [_entry(claim, readings.get(id(claim)), write) for claim in audit.source.claims]
    if pages := audit.source.pages:
        # The lines of a PDF are those of the text that was rebuilt from it.
        for claim, (_, entry) in zip(audit.source.claims, entries, strict=True):
            del entry["line"], entry["column"]
            entry["where"] = Message("claims.page", n=pages.page_of(claim.place)).text()
    lines = [f"version = {VERSION}", f"title = {_toml(audit.source.title or audit.source.file)}"]
    for setting, group in groupby(_with_neighbours(entries), key=lambda entry: entry[0]):
        lines += ["", "[[section]]"]
        lines += [f"{key} = {_toml(value)}" for key, value in _section(setting).items() if value]
        lines += ["claims = [", *(f"  {_toml(entry)}," for _, entry in group), "]"]
    return "\n".join(lines) + "\n"


def _with_neighbours(
    entries: list[tuple[Setting | None, dict[str, Any]]],
) -> Iterator[tuple[Setting | None, dict[str, Any]]]:
    """A claim that needs no table stays in the section that it is met in."""
    current = next((setting for setting, _ in entries if setting), None)
    for setting, entry in entries:
        current = setting or current
        yield current, entry


def _section(setting: Setting | None) -> dict[str, Any]:
    if setting is None:
        return {}
    table = setting.table
    data, read = _data(table)
    plan = asdict(setting.boosting) if setting.boosting else {}
    number = plan.pop("round", None)
    return {
        "data": data,
        "read": {option: value for option, value in read.items() if value},
        "rules": setting.rules.name,
        "overrides": changed_rules(setting.rules),
        "training": setting.training and [table.row_id(row) for row in setting.training],
        "base": setting.base != 2 and setting.base,
        "force": setting.force,
        "summed_risk": setting.summed_risk,
        "boosting": {key: value for key, value in plan.items() if value is not None},
        "round": number,
    }


def _data(table: Table) -> tuple[object, dict[str, Any]]:
    """A bundled table by its name; any other in full, so that the file stands alone."""
    nominal = _nominal(table)
    ordinal = {c.name: c.levels for c in table.attributes if isinstance(c, Ordinal)}
    continuous = [c.name for c in table.attributes if c.name not in (*nominal, *ordinal)]
    if table.name in DATASETS and _cells(book := load(table.name)) == _cells(table):
        added = [name for name in nominal if name not in _nominal(book)]
        return table.name, {"nominal": added, "ordinal": ordinal}
    weights = table.weights is not None and (table.reading.weights or "weight")
    # Named as nominal, the classes keep their spellings apart.
    nominal += [table.target.name] * (table.target.numbers is None)
    kinds: dict[str, Any] = {"nominal": nominal, "continuous": continuous, "ordinal": ordinal}
    return _cells(table), kinds | {"missing": [""], "weights": weights}


def _nominal(table: Table) -> list[str]:
    return [column.name for column in table.attributes if not isinstance(column, Continuous)]


def _cells(table: Table) -> list[list[str]]:
    numbered = table.ids and all(table.ids.name != column.name for column in table.attributes)
    target = table.numeric_target if table.target_is_measurement else table.target
    columns = [*([table.ids] if table.ids and numbered else []), *table.attributes, target]
    texts = [
        [c.name, *("" if code == MISSING else c.text(code) for code in c.codes)] for c in columns
    ]
    if table.weights is not None:
        texts.insert(-1, [table.reading.weights or "weight", *map(decimal_text, table.weights)])
    return [list(row) for row in zip(*texts, strict=True)]


def _entry(
    claim: Claim, reading: Subject | None, write: Write
) -> tuple[Setting | None, dict[str, Any]]:
    entry: dict[str, Any] = {"line": claim.place.line, "column": claim.place.column}
    setting = getattr(claim, "setting", None)
    if isinstance(claim, said.Calculation):
        subject = reading or claim.subject
        setting = subject and subject.setting
        lines = [(step.place or claim.place).line for step in claim.steps]
        steps = list(map(write, claim.steps))
        spread = len(set(lines)) > 1
        entry["line"] = lines if spread else (lines or [claim.place.line])[0]
        entry |= {"name": claim.name} | (_subject(subject) if subject else {})
        entry[_KEY_OF[subject.quantity if subject else None]] = (
            steps if spread else " = ".join(steps)
        )
    elif isinstance(claim, said.Unchecked):
        entry |= {"name": claim.name, "unchecked": claim.printed or "…"}
    elif isinstance(claim, said.NodeClaim):
        entry |= {"node": _node(claim.node)} | _about_node(claim, write)
    elif isinstance(claim, said.TreeClaim):
        entry |= _stage(claim.stage) | _about_tree(claim, write)
    entry["doubt"] = claim.doubt
    unset = ("node", "group", "collapsed", "name", "counts")
    return setting, {k: v for k, v in entry.items() if v is not None and (v or k not in unset)}


def _node(path: Path) -> list[str]:
    return list(map(condition_text, path))


def _stage(stage: Stage) -> dict[str, Any]:
    return {
        "pruning": None if stage.pruning == "none" else stage.pruning,
        "expanded": None if stage.expanded is None else list(map(_node, stage.expanded)),
        "collapsed": list(map(_node, stage.collapsed)),
        "on_equal": stage.on_equal or None,
        "subtree": stage.subtree,
        "ties": None if stage.ties == "together" else stage.ties,
    }


def _subject(subject: Subject) -> dict[str, Any]:
    return {
        "node": _node(subject.node),
        "attribute": subject.attribute,
        "threshold": subject.threshold,
        "group": subject.values,
        "class": subject.label,
        "row": subject.row,
    } | _stage(subject.stage)


def _about_node(claim: said.NodeClaim, write: Write) -> dict[str, Any]:
    match claim:
        case said.Counts():
            counts = {label: write(count) for label, count in claim.counts}
            listed = [write(count) for _, count in claim.counts]
            total = claim.total and write(claim.total)
            return {"total": total, "counts": listed if None in counts else counts}
        case said.Rows():
            return {"class": claim.label, "rows": claim.rows}
        case said.Values():
            return {"attribute": claim.attribute, "values": claim.values}
        case said.Thresholds():
            texts = [decimal_text(n.value) if "," in n.text else n.text for n in claim.thresholds]
            return {"attribute": claim.attribute, "thresholds": texts, "complete": claim.complete}
        case said.Label():
            return {"leaf": claim.label, "pure": claim.pure or None}
        case said.Pruning():
            key = {"pre": "split", "weakest-link": "weakest"}.get(claim.method, "prune")
            return _stage(claim.stage) | {key: claim.split == (key == "split")}
    assert isinstance(claim, said.Choice | said.Candidates)
    return {"choice" if isinstance(claim, said.Choice) else "candidates": claim.attributes}


def _about_tree(claim: said.TreeClaim, write: Write) -> dict[str, Any]:
    match claim:
        case said.Drawing():
            return _drawing(claim.sketch)
        case said.RightRows():
            return {"right_rows": claim.rows}
        case said.Confusion():
            matrix = [list(map(write, row)) for row in claim.matrix]
            return {"classes": claim.labels, "confusion": matrix}
    assert isinstance(claim, said.Predicted)
    case = {name: cell for name, cell in claim.case.cells.items() if cell is not None}
    return {"case": case, "predicted": claim.label}


def _drawing(sketch: Sketch) -> dict[str, Any]:
    drawn: dict[Path, Any] = {path: {name: {}} for path, name in sketch.splits} | dict(
        sketch.leaves
    )
    top = min(drawn, key=len)
    for path, subtree in drawn.items():
        if path != top and isinstance(parent := drawn.get(path[:-1]), dict):
            branch = condition_text(path[-1]).removeprefix(path[-1].attribute)
            next(iter(parent.values()))[branch.removeprefix("=")] = subtree
    return {"node": _node(top), "tree": drawn[top]}


def _toml(value: object) -> str:
    if isinstance(value, dict):
        keys = (key if re.fullmatch("[A-Za-z_]+", key) else _toml(key) for key in value)
        pairs = (f"{key} = {_toml(item)}" for key, item in zip(keys, value.values(), strict=True))
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    # JSON's strings, integers and booleans are TOML's too, but for the delete character.
    text = json.dumps(
        decimal_text(value) if isinstance(value, Fraction) else value, ensure_ascii=False
    )
    return text.replace("\x7f", "\\u007f")
