"""Accuracies on held-out rows, tied to the moment of pruning that the text is at."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from verify.checking.claims import (
    Calculation,
    Claim,
    Doubt,
    Path,
    RightRows,
    Rows,
    Setting,
    Stage,
    Subject,
)
from verify.checking.locator import branch_condition
from verify.formulas.syntax import Place
from verify.posts.mentions.records import Listing, Prose, Result
from verify.posts.subjects.tables.candidates import Candidate
from verify.trees.builder import grow_nodes
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation
from verify.trees.pruning.reduced_error import Method, prune
from verify.trees.quantities import Quantity
from verify.trees.sample import Sample

_METHOD = re.compile(
    r"(?i)(?P<pre>预剪枝|先剪枝|pre-?prun)|(?P<post>后剪枝|post-?prun|reduced.error)"
)
_NODE = re.compile(r"(?i)(?:[结节]点|node) ?\(?(\d{1,3})|第\(?(\d{1,3})\)?个[结节]点|([①-⑳])")
_PATH = re.compile(r"(?i)(?:[结节]点|node) ?\d+ ?[:：](.{1,200})")
_MOST_PATHS = 100
_FINAL = re.compile(
    r"(?i)最终|综上|所生成|未剪枝|剪枝[前后]|(?:before|after) pruning|完整的|final|unpruned"
    r"|pruned tree"
)
_VALIDATING = re.compile(r"(?i)验证|精度|validation|accuracy")
_RIGHT = re.compile(r"(?i)正确|correct|right")
_TRAINING = re.compile(r"(?i)训练|train")


@dataclass(frozen=True)
class _Moment:
    method: Method
    node: Position | None
    """The node that is being decided on; None before and after all pruning."""
    setting: Setting
    stage: Stage
    result: Evaluation


class PruningReader:
    def __init__(self, candidate: Candidate, words: str) -> None:
        self.candidate, self._words = candidate, words
        self._method: str | None = None
        self._named: list[Position] = []
        self._block = -1
        self._is_final = False
        self._listed: _Moment | None = None

    @cached_property
    def _tree(self) -> tuple[Setting, list[Position]]:
        """A tie at the root goes to the attribute that starts most paths, or else that the part on
        pruning names first. Nodes are listed level by level."""
        lines = [line for line in self._words.splitlines() if _VALIDATING.search(line)]
        lexicon = self.candidate.lexicon
        paths = (lexicon.find(label).branches for label in _PATH.findall(self._words)[:_MOST_PATHS])
        firsts = Counter(o.attribute for path in paths if path[1:] for o in path[0].options)
        named = [name for name, _ in firsts.most_common(1)]
        named += lexicon.find(" ".join(lines)[:20_000]).names
        tied = self.candidate.survey.best(())
        prefer = [name for name in (*named, *tied[::-1]) if name in tied][:1]
        setting = self.candidate.survey.setting(prefer=tuple(prefer))
        sample = Sample.of(setting.table, setting.training)
        nodes = [Position(grow_nodes(sample, setting.rules), setting.rules, sample)]
        for position in nodes:
            nodes += position.children
        return setting, nodes

    @cached_property
    def _moments(self) -> list[_Moment]:
        methods: tuple[Method, ...] = ("pre", "post")
        return [moment for method in methods for moment in self._moments_of(method)]

    def _moments_of(self, method: Method) -> Iterator[_Moment]:
        setting, (root, *_) = self._tree
        table = setting.table
        held_out = sorted(set(range(len(table))) - set(setting.training or ()))
        pruned = prune(root, map(table.case, held_out), method)
        yield _Moment(method, None, setting, Stage(method), pruned.after)
        yield _Moment(method, None, setting, Stage(), pruned.before)
        changed: tuple[Path, ...] = ()
        for step in pruned.steps:
            both = changed, (*changed, _path(step.position))
            if method == "pre":
                as_leaf, as_split = (Stage(expanded=paths) for paths in both)
            else:
                as_split, as_leaf = (Stage(collapsed=paths) for paths in both)
            yield _Moment(method, step.position, setting, as_leaf, step.as_leaf)
            yield _Moment(method, step.position, setting, as_split, step.as_split)
            changed = both[step.split == (method == "pre")]
        counts = root.sample.counts
        for code, label in enumerate(table.target.values):
            if counts[code] == max(counts) and code != root.node.label:
                other = replace(setting, rules=replace(setting.rules, prefer_label=label))
                result = replace(pruned.before, predicted=(label,) * len(held_out))
                yield _Moment(method, root, other, Stage(expanded=()), result)

    def read(self, words: Prose) -> None:
        methods = {found.lastgroup for found in _METHOD.finditer(words.text)}
        is_switch = words.is_label or words.block != self._block or self._method is None
        if len(methods) == 1 and is_switch and (method := methods.pop()) != self._method:
            self._method, self._named = method, []
        if self._method is None:
            return
        named = self._nodes_named(words)
        if words.block != self._block:
            self._block, self._is_final, self._listed = words.block, False, None
            self._named = named if named or words.heading else self._named
        else:
            self._named += named
        self._is_final |= bool(_FINAL.search(words.text))

    def _nodes_named(self, words: Prose) -> list[Position]:
        """By their branches, or else by number, whether or not the numbers skip deep leaves."""
        nodes = self._tree[1]
        path = tuple(
            b.options[0] for b in self.candidate.lexicon.find(words.text).branches if b.is_plain
        )
        if (
            path
            and words.is_label
            and (found := [n for n in nodes if _path(n)[-len(path) :] == path])
        ):
            return found
        numbers = [int(a or b or ord(c) - ord("①") + 1) for a, b, c in _NODE.findall(words.text)]
        numberings = [n for n in nodes if n.children or n.depth < 2], nodes
        return [order[n - 1] for n in numbers for order in numberings if 0 < n <= len(order)]

    def _in_question(self) -> list[_Moment]:
        named = self._named
        near: list[Position | None] = [*named, *(node.parent for node in named if node.parent)]
        if self._is_final or not named:
            near += None, self._tree[1][0]
        moments = (m for m in self._moments if self._method == m.method and m.node in near)
        return sorted(moments, key=lambda moment: near.index(moment.node))

    def rows(self, listing: Listing, place: Place) -> Claim | None:
        """The rows that are classified rightly, or the training rows of the node in question."""
        if self._method is None:
            return None
        listed = tuple(str(number.value) for number in listing.numbers)
        if _RIGHT.search(listing.trail):
            moments = self._in_question()
            self._listed = next((m for m in moments if set(m.result.right) == set(listed)), None)
            if not moments:
                return None
            moment = self._listed or moments[0]
            return RightRows(
                place=place,
                doubt=None if self._listed else Doubt.NODE,
                is_likely=False,
                setting=moment.setting,
                stage=moment.stage,
                rows=listed,
            )
        setting, nodes = self._tree
        for node in nodes:
            if set(node.sample.row_ids()) == set(listed) and _TRAINING.search(listing.trail):
                self._named.append(node)
                return Rows(place=place, setting=setting, node=_path(node), rows=listed)
        return None

    def accuracy(self, claim: Calculation, result: Result) -> Calculation | None:
        """Few values are possible, so a figure is wrong only where the text pins its moment."""
        estimates = list(filter(None, (result.digits, *result.workings)))

        def fits(moment: _Moment) -> bool:
            value = float(moment.result.accuracy)
            return any(e.nears(value) or e.nears(100 * value) for e in estimates)

        if self._method is None:
            return None
        listed, self._listed = self._listed, None
        moments = [listed] if listed else self._in_question()
        if not moments:
            return None
        moment = next(filter(fits, moments), moments[0])
        is_impossible = bool(self._named) and not any(map(fits, self._moments))
        # Another way through a tie gives another tree.
        is_impossible &= len(self.candidate.survey.best(())) == 1
        is_sure = (
            listed
            or fits(moment)
            or (is_impossible and result.outline.total == len(moment.result.cases))
        )
        if not (is_sure or self._named):
            return None
        subject = Subject(moment.setting, Quantity.ACCURACY, stage=moment.stage)
        return replace(claim, subject=subject, doubt=None if is_sure else Doubt.NODE)


def _path(position: Position) -> Path:
    return tuple(branch_condition(test, branch) for test, branch in position.steps())
