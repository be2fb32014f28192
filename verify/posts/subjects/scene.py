"""What the words so far say about the next figure, as seen from one table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from verify.checking.claims import Condition, Path
from verify.data.table import Continuous
from verify.formulas.syntax import Base
from verify.posts.mentions.names import IMPURITIES, SPREADS, Measure, measures_of_prose
from verify.posts.mentions.records import Prose
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.aliases import attributes_defined, codes_defined, subsets_defined
from verify.posts.subjects.nodes import above, below
from verify.posts.subjects.tables.candidates import Candidate
from verify.posts.subjects.tables.lexicon import Branch, TableWords

_THRESHOLD = re.compile(
    r"(?i)(?:(?<![A-Za-z])[st](?= ?=)|threshold|split(?:ting)? point|cut|[划切]分点|阈值)"
    r" ?(?:[=:为是取]|is|at|of)? ?(-?\d{1,12}(?:\.\d{1,20})?)"
)
SIDE = re.compile(
    r"(?i)(?P<low>\^\{?-|left|_\{?l\b|左|[≤<])|(?P<high>\^\{?\+|right|_\{?r\b|右|[≥>])"
)
_NODE_WORDS = re.compile(
    r"(?i)branch|sub-?(?:set|tree|table)|node|under\b|within|given|recurs|分[支枝]|[结节]点"
    r"|子[集树]|递归|情况下|条件下"
)
ROOT_WORDS = re.compile(
    r"(?i)\broot\b|(?:whole|entire|full|original|overall|complete) (?:data|set|table|training)"
    r"|根[结节]?点|整个|总体|全部样本|原始数据|初始"
)
_SENTENCE_END = re.compile(r"\w\w\. (?=[A-Z])|。")
_RESIDUALS = re.compile(r"(?i)residuals|残差(?!平方)")
_ROUND = re.compile(r"(?i)(?:round|iteration|tree) (\d\d?)\b|第 ?(\d\d?) ?[轮棵]")
_THE_ROOT = re.compile(r"(?i)\bthe root\b|\broot node")
_NODE_HEADING = re.compile(r"(?i)(?:node|[结节]点) ?\d* ?:")
_LAST_NUMBER = re.compile(r"[^\d]+ (\d{1,9}\.\d{1,9})\W*")
_ROW = re.compile(
    r"(?i:\b(?:row|day|instance|record) #?\d)|\b(?P<day>D\d{1,3})\b"
    r"|第 ?\d+ ?(?:[个条号]?(?:样本|数据|记录)|行)|(?:样本|编号为?) ?\d+(?![\d个,、])"
)
"""The notations for a single row."""
_FRACTION = re.compile(r"\d/\d")
_DEEPEST_NAMED = 2
"""A sentence with the values of more attributes gives a row, and no node."""
CRITERIA: dict[Measure, tuple[dict[str, Any], ...]] = {
    Measure.GAIN: ({},),
    Measure.GAIN_RATIO: (
        {"criterion": "gain-ratio", "mean_gain_filter": False},
        {"criterion": "gain-ratio"},
    ),
    Measure.GINI: ({"criterion": "gini"}, {"criterion": "gini", "nominal_splits": "subsets"}),
    Measure.ERROR: ({"criterion": "error"},),
    Measure.SQUARED_ERROR: ({}, {"nominal_splits": "subsets"}),
    Measure.VARIANCE: ({"criterion": "variance"},),
    Measure.DEVIATION: ({"criterion": "sdr"},),
    Measure.ABSOLUTE_ERROR: ({"criterion": "absolute-error"},),
}
"""For each measure that chooses splits, the ways in which books apply it."""


class _Cue(NamedTuple):
    condition: Condition
    is_strong: bool
    heading: int
    """The level of the section in which it holds."""
    is_in_heading: bool = False
    is_a_node: bool = False
    """It is part of a heading such as `Node 4: …`, and so no candidate for a split."""


@dataclass(frozen=True)
class Bearing:
    """What the text says of the node at one mention."""

    trail: Path
    """The node that the post seems to be at."""
    is_stated: bool
    """A heading, a label or talk of a node names it."""
    passage: int
    """Changes at every word that may change the subject."""
    moves: int
    """How many of the scene's `moves` came before."""
    is_in_line: bool
    """The mention's own line names a branch."""


class Scene:
    def __init__(self, candidate: Candidate, mentioned_bases: Sequence[Base]) -> None:
        self.candidate, self.lexicon, self.survey = candidate, candidate.lexicon, candidate.survey
        only, *others = candidate.table.attributes
        self.attribute: str | None = None if others else only.name
        self.heading_attribute: str | None = None
        """The one that a heading or label names by itself, until another is spoken of."""
        self.side: Condition | None = None
        """The threshold or value at which the attribute is being split in two."""
        self.branch: Condition | None = None
        self.passage = 0
        self.attribute_passage = self.branch_passage = -1
        """Where each was last named."""
        self.branch_block = -1
        self.is_branch_a_row = False
        self.is_sentence_plain = True
        """The last one, which is the next figure's own, holds only harmless words."""
        self.given: set[object] = set()
        """What has had its figure since the attribute or branch was last named."""
        self.moves: list[Condition | None] = []
        """Each branch that the words name; None for a choice, after which the post may go on."""
        self.announced: tuple[Measure, ...] = ()
        is_regression = self.survey.is_regression
        self.impurity = Measure.SQUARED_ERROR if is_regression else Measure.ENTROPY
        self.criterion = Measure.SQUARED_ERROR if is_regression else Measure.GAIN
        self.scored: dict[str, None] = {}
        """The attributes that have had a score since the last choice."""
        self.stepped: set[str] = set()
        """Those that have one anywhere, and whose branches may be only steps towards it."""
        self.subsets: dict[str, Condition] = {}
        self.aliases: dict[str, str] = {}
        self.codes: dict[tuple[str, str], str] = {}
        self.base: Base = 2
        """Of the logarithms in the last working."""
        self.mentioned_bases = mentioned_bases
        self.marks_known_rows = False
        """The post writes D̃ for the rows with a value, so its D is all the rows."""
        self.is_gini_purity = False
        """The post's Gini is the sum of squares itself, which no table here gives."""
        self.cuts_at_midpoints = False
        self.amended: set[str] = set()
        """Attributes that a sentence names with one row, whose cell it may have changed."""
        self.fraction_block = -1
        """The last whose words hold a fraction, such as the share of a row with a gap."""
        self._named_round, self._has_residuals = 1, False
        self.continuous = [c.name for c in (only, *others) if isinstance(c, Continuous)]
        self._cues: list[_Cue] = []
        self.chosen: set[str] = set()
        self._level = 0
        self._grid: int | None = None
        self._side_above: Condition | None = None
        self._listed_block = -1
        """That of a row which names one attribute, as the row before it named another."""
        self._row_attribute: str | None = None
        self._has_node_headings = self._has_just_chosen = False
        self._figure_in_prose = self._figure_block = self._prose_block = self._choice_block = -1

    @property
    def trail(self) -> Path:
        return tuple(cue.condition for cue in self._cues)

    @property
    def round(self) -> int:
        """Of boosting. From the second on, figures are about residuals."""
        return self._named_round if self._has_residuals else 1

    @property
    def compared(self) -> set[str]:
        """The attributes whose scores still await a choice."""
        return set() if self._has_just_chosen else set(self.scored)

    def follows_other_words(self, block: int) -> bool:
        """Whether words that are not known to be harmless stand in its line, or just above."""
        return self._prose_block == block or self._prose_block == block - 1 > self._figure_block

    def winners(self, node: Path) -> list[str]:
        """The attributes that the post's criterion would choose."""
        ways = CRITERIA[self.criterion]
        return list(dict.fromkeys(name for way in ways for name in self.survey.best(node, **way)))

    def bearing(self, block: int, attribute: str | None, *, is_split: bool) -> Bearing:
        """The last cue may name the branch that a count or an impurity is about, not its node.
        Not so a heading's or a scored split's, where the figure names another attribute."""
        self._leave_sentence(block)
        self._figure_in_prose = block if block == self._prose_block else -1
        self._figure_block = block
        cues = self._cues
        if cues and not is_split and cues[-1].condition == self.branch:
            last, name = cues[-1], cues[-1].condition.attribute
            is_scored = name in self.chosen or name in self.stepped
            is_led_to = last.is_in_heading or (last.is_strong and is_scored)
            cues = cues if is_led_to and attribute not in (None, name) else cues[:-1]
        trail = tuple(cue.condition for cue in cues)
        is_stated = bool(cues) and cues[-1].is_strong
        return Bearing(trail, is_stated, self.passage, len(self.moves), self.branch_block == block)

    def _leave_sentence(self, block: int) -> None:
        """What a sentence says of its own figures does not pass to the next line's."""
        if 0 <= self._choice_block != block:
            self.moves.append(None)
            self._choice_block = -1
        if 0 <= self._listed_block != block:
            self._listed_block = -1
            self.turn_to(None)
        if 0 <= self._figure_in_prose != block:
            self.passage, self._figure_in_prose = self.passage + 1, -1

    def note_grid(self, grid: int | None) -> None:
        """The last row of a table of cuts says nothing of what follows the table."""
        if (grid is None) != (self._grid is None):
            above = self._side_above and self._side_above.values
            is_new = self.side and self.side.values != above and self.side.operator != "in"
            if grid is None and is_new:
                self.cut_at(None)
            self._grid, self._side_above = grid, self.side

    def show_table(self, *, is_own: bool) -> None:
        self.passage += 1
        if is_own:
            self._cues, self.branch = [], None

    def choose(self, attributes: Sequence[str], block: int) -> None:
        self.chosen.update(attributes)
        self._has_just_chosen, self._choice_block = True, block

    def score(self, attribute: str) -> None:
        """A figure for a split on this attribute: its branches were only steps towards it."""
        if self._has_just_chosen:
            self.scored, self._has_just_chosen = {}, False
        self.scored[attribute] = None
        self.stepped.add(attribute)
        self._cues = self._cues[: len(above(self.trail, attribute))]
        if self._cues and (last := self._cues[-1]).condition.attribute == attribute:
            is_node = last.is_a_node or last.condition.operator == "in"
            self._cues = self._cues[: None if is_node else -1]
        self.branch, self.subsets = None, {}
        self.turn_to(attribute)

    def visit(self, attribute: str, block: int) -> None:
        """A figure for a branch. To return to the winner's, once that has been compared with
        others, is as good as to choose it."""
        if attribute in self.scored and len(self.scored) > 1 and attribute in self.winners(()):
            self._choice_block = block
        self.turn_to(attribute)

    def turn_to(self, attribute: str | None) -> None:
        self.attribute_passage = self.passage
        if attribute != self.attribute:
            self.attribute, self.side, self.subsets, self.given = attribute, None, {}, set()
            self.heading_attribute = None

    def cut_at(self, threshold: str | None) -> None:
        """The attribute in question, which is continuous, is now split here."""
        self.side = Condition(self.attribute or "", "<=", (threshold,)) if threshold else None
        self.given, self.branch = set(), None

    def condition_of(self, branch: Branch) -> Condition | None:
        """A value that several attributes have belongs to the one in question."""
        own = [option for option in branch.options if option.attribute == self.attribute]
        options = own or branch.options
        return options[0] if len(options) == 1 else None

    def enter(self, condition: Condition, *, is_strong: bool, heading: int = 0) -> None:
        """The post names a branch, perhaps to go on below it."""
        self._doubt_last_cut(condition)
        self.moves.append(condition)
        trail, name = self.trail, condition.attribute
        depth = len(below(trail, [condition])) - 1
        # What the text names lies below the node that its heading names.
        fixed = 0 if heading else sum(c.is_in_heading and c.is_strong for c in self._cues[:depth])
        expected = [d for d in range(fixed, depth + 1) if name in self.winners(trail[:d])]
        if expected:
            depth = expected[-1]
        elif depth == len(trail) and trail and not self._cues[-1].is_strong:
            depth -= 1
        # Going through an attribute's values before it has a score is how it gets one.
        is_in_turn = trail[-1:] != (condition,) and any(c.attribute == name for c in trail[-1:])
        is_in_turn &= name not in self.chosen and name not in self.scored
        is_likely = (bool(expected) or name in self.chosen) and not is_in_turn
        level = heading or max(self._level - (not self._has_node_headings), 0)
        self._cues[depth:] = [_Cue(condition, is_strong and is_likely, level, bool(heading))]

    def _doubt_last_cut(self, condition: Condition) -> None:
        """One cut after another, with no choice between, is as likely a list as a path."""
        last = self._cues[-1] if self._cues else None
        if last and not last.is_in_heading and self.moves[-1:] == [last.condition]:
            is_cut = condition.operator != "in" and last.condition.attribute == condition.attribute
            self._cues[-1] = last._replace(is_strong=last.is_strong and not is_cut)

    def read(self, prose: Prose) -> None:
        text, found = prose.text, self.lexicon.find(prose.text)
        self._leave_sentence(prose.block)
        if self.survey.is_regression:
            self._has_residuals |= bool(_RESIDUALS.search(text))
            if prose.is_label and (named := _ROUND.search(text)):
                self._named_round = int(named[named.lastindex or 0])
        is_understood = not other_words(found.rest)
        self.is_sentence_plain = not other_words(_SENTENCE_END.split(found.rest)[-1])
        if not is_understood:
            self.passage, self._prose_block = self.passage + 1, prose.block
            self.subsets = {} if prose.is_label and not found.branches else self.subsets
        if _FRACTION.search(text):
            self.fraction_block = prose.block
        self._note_amendments(prose, found)
        if prose.heading:
            if not is_understood and prose.heading <= self._level:
                self.turn_to(None)
            self._level, self.branch = prose.heading, None
            self._cues = [cue for cue in self._cues if cue.heading < prose.heading]
        if measures := tuple(reversed(measures_of_prose(text))):
            self.announced = measures
            own = SPREADS if self.survey.is_regression else IMPURITIES
            self.impurity = next((m for m in measures if m in own), self.impurity)
        elif not is_understood:
            self.announced = ()
        names_root = ROOT_WORDS.search(found.rest) or _THE_ROOT.search(text)
        if names_root and prose.is_label and not found.branches:
            self._cues, self.branch = [], None
        # `High` by itself is a value; in a sentence it is an everyday word.
        branches = [
            branch
            for branch in found.branches
            if branch.is_plain
            or (is_understood and any(o.attribute == self.attribute for o in branch.options))
        ]
        self._follow_attribute(text, found, branches)
        if prose.is_label and len(found.names) == 1 and is_understood and not found.branches:
            self.heading_attribute = self.attribute
        if prose.is_row and self._row_attribute not in (None, self.attribute):
            self._listed_block = prose.block
        self._row_attribute = self.attribute if prose.is_row and found.attributes else None
        self._follow_branches(prose, branches)
        self.subsets |= subsets_defined(text, found, self.condition_of)
        self.aliases |= attributes_defined(text, found)
        self.codes |= codes_defined(text, self.lexicon)
        self.side = found.side or self.side
        self._follow_threshold(prose, is_bare=not found.attributes and not branches)
        sides = list(SIDE.finditer(found.rest)) if self.side and not branches else []
        if len(sides) == 1 and self.side and self.side.operator != "in":
            self.branch = self.side._replace(operator="<=" if sides[0]["low"] else ">")
            self.branch_passage, self.branch_block, self.given = self.passage, prose.block, set()

    def _note_amendments(self, prose: Prose, found: TableWords) -> None:
        # Chinese posts number subsets as D1, and English ones days.
        is_a_day = prose.text.isascii() and found.names and not measures_of_prose(prose.text)
        rows = [row for row in _ROW.finditer(prose.text) if is_a_day or not row["day"]]
        named = {*found.names, *(o.attribute for branch in found.branches for o in branch.options)}
        if len(rows) == 1 and not prose.is_row and len(named) <= _DEEPEST_NAMED:
            self.amended |= named

    def _follow_attribute(self, text: str, found: TableWords, branches: list[Branch]) -> None:
        if found.attributes:
            *earlier, (start, _, name) = found.attributes
            between = text[earlier[-1][1] : start] if earlier and earlier[-1][2] != name else None
            is_listed = between is not None and re.fullmatch(
                r"\W*(?:and|or|[和与及或])?\W*", between
            )
            self.turn_to(None if is_listed else name)
            self.given, self.branch = set(), None
        elif branches and (condition := self.condition_of(branches[-1])):
            self.turn_to(condition.attribute)

    def _follow_threshold(self, prose: Prose, *, is_bare: bool) -> None:
        cuts = _THRESHOLD.findall(prose.text)
        if cuts and is_bare and len(self.continuous) == 1:
            self.turn_to(self.continuous[0])
        if self.attribute not in self.continuous:
            return
        number = _LAST_NUMBER.fullmatch(prose.text) if prose.is_label and not self.branch else None
        if cuts:
            self.cut_at(cuts[0] if len(cuts) == 1 else None)
        elif number and any(
            side.values == (number[1],) for side in self.survey.sides((), self.attribute)
        ):
            self.cut_at(number[1])

    def _is_whole_path(self, conditions: list[Condition], text: str) -> bool:
        """Whether a heading gives every step from the root, as in `Node 4: sunny, high`."""
        if not conditions or below((), conditions) != tuple(conditions):
            return False
        first = conditions[0].attribute
        is_from_root = first in self.winners(()) or first in self.chosen
        return is_from_root and bool(_NODE_HEADING.match(text) or len(conditions) > 1)

    def _follow_branches(self, prose: Prose, branches: list[Branch]) -> None:
        # What an earlier sentence said of a branch is done with.
        ends = _SENTENCE_END.finditer(prose.text, 0, branches[-1].start if branches else 0)
        start = max((end.end() for end in ends), default=0)
        branches = [branch for branch in branches if branch.start >= start]
        if any(not branch.options for branch in branches):
            self.passage, self.branch = self.passage + 1, None
            self.moves.append(None)
        conditions = list(dict.fromkeys(filter(None, map(self.condition_of, branches))))
        if len({c.attribute for c in conditions}) > _DEEPEST_NAMED and not prose.heading:
            self.branch = None
            return
        if prose.heading and self._is_whole_path(conditions, prose.text):
            is_a_node = bool(_NODE_HEADING.match(prose.text))
            self._cues = [_Cue(c, True, prose.heading, True, is_a_node) for c in conditions]
            self.moves += conditions
            self.scored, self.branch, self._has_node_headings = {}, None, True
            return
        is_strong = prose.is_label or bool(_NODE_WORDS.search(prose.text))
        for condition in conditions:
            if sum(other.attribute == condition.attribute for other in conditions) > 1:
                self.branch = None
                continue
            if not prose.is_row:
                self.enter(condition, is_strong=is_strong, heading=prose.heading)
            self.branch, self.given, self.is_branch_a_row = condition, set(), prose.is_row
            self.branch_passage, self.branch_block = self.passage, prose.block
            if condition.attribute == self.attribute:
                self.side = condition
            if (
                prose.heading
                and condition.attribute in self.chosen
                and _NODE_WORDS.search(prose.text)
            ):
                self.branch = None  # It is the node in question, and no branch of that.
