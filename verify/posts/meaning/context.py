"""What the words so far say about the next figure, as seen from one table."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from verify.checking.claims import Condition, Path
from verify.data.table import Continuous
from verify.formulas.syntax import Base, Expr
from verify.posts.meaning.aliases import attributes_defined, codes_defined, subsets_defined
from verify.posts.meaning.nodes import above, below, winners
from verify.posts.notation.measures import IMPURITIES, Measure, measures_in
from verify.posts.notation.statements import Words
from verify.posts.tables.candidates import Candidate
from verify.posts.tables.lexicon import Branch, Mentions

_THRESHOLD = re.compile(
    r"(?i)(?:(?<![A-Za-z])t|threshold|split(?:ting)? point|cut|[划切]分点|阈值) ?(?:[=:为是取]|is"
    r"|at"
    r"|of)? ?(-?\d{1,12}(?:\.\d{1,20})?)"
)
_NODE_WORDS = re.compile(
    r"(?i)branch|sub-?(?:set|tree|table)|node|under\b|within|given|recurs|分[支枝]|[结节]点"
    r"|子[集树]|递归|情况下|条件下"
)
ROOT_WORDS = re.compile(
    r"(?i)\broot\b|(?:whole|entire|full|original|overall|complete) (?:data|set|table|training)"
    r"|根[结节]?点|整个|总体|全部样本|原始数据|初始"
)
_THE_ROOT = re.compile(r"(?i)\bthe root\b|\broot node")
_NEW_EXAMPLE = re.compile(
    r"(?i)(?:another|second|new|different|following|next) (?:\w+ )?(?:example|data|table|problem)"
    r"|^\W*(?:example|exercise|problem|question)\W*\d|另一个|再举|新的?(?:例子|数据)"
    r"|^\W*(?:例|习题|练习) ?\d"
)
_CHANGED_DATA = re.compile(
    r"(?i)\b(?:if|suppose|assume|imagine|after)\b[^.]{0,60}\b(?:had been|were|instead|chang|flip"
    r"|remov"
    r"|delet|drop|add)"
    r"|(?:如果|假[设如]|若|将|把)[^。]{0,30}(?:改[为成]|换成|去掉|删[除去]|[增添]加)"
)
_OTHER_ROWS = re.compile(r"(?i)bootstrap|smoothing|test set|自助|有放回|平滑|测试集")
_A_GAP = re.compile(r"(?i)missing|unknown|缺失|未知")
_NUMBERED_NODE = re.compile(r"(?i)(?:node|[结节]点) ?\d+ ?:")
_LAST_NUMBER = re.compile(r"[^\d]+ (\d{1,9}\.\d{1,9})\W*")
_LIKEWISE = re.compile(
    r"(?i)similarly|likewise|the same|others|remaining|同理|类似|同样|其[余他它]"
)
_OTHER_SCORE = re.compile(
    r"(?i)importance|correlation|chi-?sq|varian|deviation|重要|相关系数|卡方|方差"
)
_SUPPOSED_FOR, _FRESH_AFTER_SCORE = 8, 2
_FRESH_FOR = 12
"""Lines for which a branch that was named is still the one in question."""


class Cue(NamedTuple):
    condition: Condition
    is_strong: bool
    heading: int
    """The level of the section in which it holds."""
    is_in_heading: bool = False


@dataclass(frozen=True)
class Hints:
    """What the text suggests of the node at one statement."""

    trail: Path = ()
    """The node that the post seems to be at."""
    is_strong: bool = False
    named: frozenset[Condition] = frozenset()
    """The branches named since the statement before."""
    is_root_named: bool = False
    is_table_shown: bool = False
    is_example_named: bool = False
    """Another example or other data are announced."""
    is_decided: bool = False
    """An attribute has just been chosen, so the post may go on below it."""
    is_supposed: bool = False
    """The text is about other rows, or about the table as it would be with some change."""
    is_sequel: bool = False
    """It is worked out from the result just before, and so belongs where that does."""


class Context:
    def __init__(self, candidate: Candidate, mentioned_bases: Sequence[Base]) -> None:
        self.candidate, self.lexicon, self.survey = candidate, candidate.lexicon, candidate.survey
        only, *others = candidate.table.attributes
        self.attribute: str | None = None if others else only.name
        self._fresh_until: float = -1
        self.marks_known_rows = False
        """The post writes D̃ for the rows without a gap, so its D is all the rows."""
        self.last_measures: tuple[Measure, ...] = ()
        """Of the last figure that scored a split."""
        self.side: Condition | None = None
        """The threshold or value at which the attribute is being split in two."""
        self.announced: tuple[Measure, ...] = ()
        self.impurity = Measure.ENTROPY
        self.criterion = Measure.GAIN
        self._scored: dict[str, int] = {}
        self.considered: dict[str, None] = {}
        """The attributes that have had a score anywhere."""
        self.subsets: dict[str, Condition] = {}
        self.aliases: dict[str, str] = {}
        self.codes: dict[tuple[str, str], str] = {}
        self.base: Base = 2
        """Of the logarithms in the last working."""
        self.mentioned_bases = mentioned_bases
        self.is_gini_purity = False
        """The post's Gini is the sum of squares itself, which no table here gives."""
        self.cuts_at_midpoints = False
        self.results: set[Fraction] = set()
        """What earlier workings have come to."""
        self.last_result: Expr | None = None
        self.is_sequel = False
        self.given: set[object] = set()
        """What has had its figure since the attribute or branch was last named."""
        self.last_name = ""
        """Of the figure just before, if no words have come since."""
        self.trails: dict[Path, None] = {}
        self._branch: tuple[Condition, int] | None = None
        self._cues: list[Cue] = []
        self._chosen: set[str] = set()
        self._named: set[Condition] = set()
        self._is_root_named = self._is_table_shown = self._is_example_named = False
        self._level = 0
        self._has_node_headings = False
        self._has_gaps = any(column.gaps() for column in candidate.table.attributes)
        self.continuous = [c.name for c in (only, *others) if isinstance(c, Continuous)]
        self._is_decided = self._has_chosen = False
        self._supposed_until = -1
        self._has_own_size: bool | None = None

    @property
    def trail(self) -> Path:
        return tuple(cue.condition for cue in self._cues)

    def branch(self, block: int) -> Condition | None:
        return self._branch[0] if self._branch and block - self._branch[1] <= _FRESH_FOR else None

    def is_attribute_fresh(self, block: int) -> bool:
        """It has been named by a heading or a label, and its scores have not yet ended."""
        return block <= self._fresh_until

    def is_branch_beside(self, block: int) -> bool:
        return self._branch is not None and self._branch[1] == block

    def take_hints(self, block: int, *, is_split: bool) -> Hints:
        """The last cue may name the branch that a count or an impurity is about, not its node."""
        cues = self._cues
        own = {self._branch[0]} if self._branch and not is_split else set()
        if cues and cues[-1].condition in own:
            cues = cues[:-1]
        hints = Hints(
            tuple(cue.condition for cue in cues),
            bool(cues) and cues[-1].is_strong,
            frozenset(c for c in self._named if all(c.attribute != o.attribute for o in own)),
            self._is_root_named,
            self._is_table_shown,
            self._is_example_named,
            self._is_decided,
            block <= self._supposed_until
            or (self._has_own_size is False and self.candidate.use.origin == "recognised"),
            self.is_sequel,
        )
        self.is_sequel = False
        self._is_decided, self._has_chosen = self._has_chosen, False
        self._named = own
        self._is_root_named = self._is_table_shown = self._is_example_named = False
        return hints

    def show_table(self) -> None:
        self._cues, self._branch, self._is_table_shown = [], None, True

    def count_rows(self, count: int, *, is_whole: bool) -> None:
        """A textbook's table is in doubt once the post's whole set has another size."""
        size = round(sum(self.survey.counts(())))
        known = (sum(self.survey.counts((Condition(n, "known"),))) for n in self.survey.columns)
        if count == size or (self._has_gaps and count in known):
            self._has_own_size = True
        elif is_whole and size % count and (count > size or self._has_own_size is None):
            self._has_own_size = False if not self._cues else self._has_own_size

    def show_other_table(self) -> None:
        self._is_example_named = True

    def choose(self, attributes: Sequence[str]) -> None:
        """Empty where the attribute is named in a way that is not understood."""
        self._chosen.update(attributes)
        self._has_chosen, self._is_decided = bool(attributes), not attributes

    def compared(self, block: int) -> set[str]:
        """The attributes that have had a score in the run of figures that ends near here."""
        is_near = block - max(self._scored.values(), default=-_FRESH_FOR) < _FRESH_FOR
        return set(self._scored) if is_near else set()

    def score(self, attribute: str, block: int) -> None:
        """A figure for a split on this attribute: its branches were only steps towards it."""
        self._scored[attribute], self.considered[attribute] = block, None
        self._cues = self._cues[: len(above(self.trail, attribute))]
        if self._cues and self._cues[-1].condition.attribute == attribute:
            self._cues = self._cues[: -1 if self._cues[-1].condition.operator != "in" else None]
        self._branch, self.subsets = None, {}
        self._named = {named for named in self._named if named.attribute != attribute}
        was_fresh = self.is_attribute_fresh(block)
        self.turn_to(attribute)
        self._fresh_until = block + _FRESH_AFTER_SCORE if was_fresh else -1

    def turn_to(self, attribute: str | None) -> None:
        if attribute != self.attribute:
            self.attribute, self.side, self.subsets, self.given = attribute, None, {}, set()
            self._fresh_until = -1

    def condition_of(self, branch: Branch) -> Condition | None:
        """A value that several attributes have belongs to the one in question."""
        own = [option for option in branch.options if option.attribute == self.attribute]
        options = own or branch.options
        return options[0] if len(options) == 1 else None

    def enter(self, condition: Condition, *, is_strong: bool, heading: int = 0) -> None:
        """The post names a branch, perhaps to go on below it."""
        self._named.add(condition)
        trail, name = self.trail, condition.attribute
        depth = len(below(trail, [condition])) - 1
        # What the text names lies below the node that its heading names.
        fixed = 0 if heading else sum(c.is_in_heading and c.is_strong for c in self._cues[:depth])
        expected = [d for d in range(fixed, depth + 1) if name in winners(self.survey, trail[:d])]
        if expected:
            depth = expected[-1]
        elif depth == len(trail) and trail and not self._cues[-1].is_strong:
            depth -= 1
        is_likely = bool(expected) or name in self._chosen
        # Going through an attribute's values before it has a score is how it gets one.
        is_in_turn = trail[-1:] != (condition,) and any(c.attribute == name for c in trail[-1:])
        is_in_turn &= name not in self._chosen and name not in self._scored
        cue = Cue(
            condition,
            is_strong and is_likely and not is_in_turn,
            heading or max(self._level - (not self._has_node_headings), 0),
            bool(heading),
        )
        self._cues = [*self._cues[:depth], cue]
        if cue.is_strong and name in self._chosen and self.trail != trail:
            self._scored = {}
        if is_likely or is_strong:
            self.trails[self.trail] = None

    def read(self, words: Words) -> None:
        text, self.last_name = words.text, ""
        if words.heading:
            self._level, self._branch = words.heading, None
            self._cues = [cue for cue in self._cues if cue.heading < words.heading]
        if measures := tuple(measure for measure, _ in reversed(measures_in(text))):
            self.announced = measures
            self.impurity = next((m for m in measures if m in IMPURITIES), self.impurity)
        elif _OTHER_SCORE.search(text):
            self.announced = ()
        elif _LIKEWISE.search(text):
            self.announced = self.last_measures or self.announced
        found = self.lexicon.mentions(text)
        if ROOT_WORDS.search(found.rest) or _THE_ROOT.search(text):
            self._is_root_named = True
            if words.is_label and not found.branches:
                self._cues, self._branch = [], None
        is_short = len(found.rest.strip(" :\"'()")) < 12 and words.is_label
        branches = [
            branch
            for branch in found.branches
            if branch.is_plain
            or (is_short and any(o.attribute == self.attribute for o in branch.options))
        ]
        self._is_example_named |= bool(_NEW_EXAMPLE.search(text))
        if _CHANGED_DATA.search(text):
            self._supposed_until = words.block + _SUPPOSED_FOR
        elif words.heading:
            self._supposed_until = -1
        elif _OTHER_ROWS.search(text) or (_A_GAP.search(text) and not self._has_gaps):
            self._supposed_until = max(self._supposed_until, words.block + text.endswith(":"))
        self._follow_attribute(text, found, branches)
        if words.is_label and len(found.names) == 1:
            self._fresh_until = math.inf
        self._follow_branches(words, branches)
        self.subsets |= subsets_defined(text, found, self.condition_of)
        self.aliases |= attributes_defined(text, found)
        self.codes |= codes_defined(text, self.lexicon)
        if found.side:
            self.side = found.side
        cuts = _THRESHOLD.findall(text)
        if cuts and not found.attributes and not branches and len(self.continuous) == 1:
            self.turn_to(self.continuous[0])
        column = self.survey.columns.get(self.attribute or "")
        if isinstance(column, Continuous) and cuts:
            self.cut_at(cuts[0] if len(cuts) == 1 else None)
        elif isinstance(column, Continuous) and words.is_label and not branches:
            number = _LAST_NUMBER.fullmatch(text)
            if number and Condition(column.name, "<=", (number[1],)) in self.survey.sides(
                (), column.name
            ):
                self.cut_at(number[1])

    def cut_at(self, threshold: str | None) -> None:
        """The attribute in question, which is continuous, is now split here."""
        self.side = Condition(self.attribute or "", "<=", (threshold,)) if threshold else None
        self.given, self._branch = set(), None

    def _follow_attribute(self, text: str, found: Mentions, branches: list[Branch]) -> None:
        if found.attributes:
            last = found.attributes[-1][0]
            start = max(text.rfind(mark, 0, last) for mark in "。;:")
            near = [(a, b, name) for a, b, name in found.attributes if a > start]
            is_listed = (
                len(near) > 1 and near[-1][0] - near[-2][1] < 7 and near[-1][2] != near[-2][2]
            )
            self.turn_to(None if is_listed else near[-1][2])
            self.given, self._branch = set(), None
        elif branches and (condition := self.condition_of(branches[-1])):
            self.turn_to(condition.attribute)

    def _is_whole_path(self, conditions: list[Condition], text: str) -> bool:
        """Whether a heading gives every step from the root, as in `Node 4: sunny, high`."""
        if not conditions or below((), conditions) != tuple(conditions):
            return False
        first = conditions[0].attribute
        is_from_root = first in winners(self.survey, ()) or first in self._chosen
        is_numbered = _NUMBERED_NODE.match(text) and first in winners(self.survey, ())
        return bool(is_numbered or (is_from_root and len(conditions) > 1))

    def _follow_branches(self, words: Words, branches: list[Branch]) -> None:
        conditions = list(dict.fromkeys(filter(None, map(self.condition_of, branches))))
        is_strong = words.is_label or bool(_NODE_WORDS.search(words.text))
        if words.heading and self._is_whole_path(conditions, words.text):
            self._cues = [Cue(condition, True, words.heading, True) for condition in conditions]
            self._named.update(conditions)
            self.trails[self.trail] = None
            self._scored, self._branch, self._has_node_headings = {}, None, True
            return
        for condition in conditions:
            if sum(other.attribute == condition.attribute for other in conditions) > 1:
                self._named.add(condition)
                self._branch = None
                continue
            if not words.is_row:
                self.enter(condition, is_strong=is_strong, heading=words.heading)
            self._branch, self.given = (condition, words.block), set()
            if condition.attribute == self.attribute:
                self.side = condition
