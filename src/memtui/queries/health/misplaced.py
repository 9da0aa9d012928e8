"""Find the knowledge and the instructions in an index, which should have only pointers."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from memtui.layouts.protocol import Draft
from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.health_rule import HealthRule
from memtui.text.blocks.tree import CODE_KINDS, Block, Kind, walk
from memtui.text.content import split_lines
from memtui.text.display import counted, quoted
from memtui.text.links import links_in
from memtui.text.mentions import mentions_in
from memtui.text.outline import outline_of_file
from memtui.text.parts import entry_spans
from memtui.text.passages import Passage, passages_of
from memtui.text.regex import Regex
from memtui.text.rules import rules_in

RULE = "index-rule"
CONTENT = "index-content"
_POINTER = "pointer"
_LABEL = "label"

_ABOUT_THE_INDEX = Regex(
    r"\b(?:this (?:file|index)|index of|pointers?|one line|auto-?generated)\b", re.IGNORECASE
)
_NAMES_A_FILE = Regex(r"^\W*(?:see )?`?[\w./~-]+(?:\.\w{1,5}|/)`?(?:\W|$)|https?://", re.IGNORECASE)
_TEXT_KINDS = (Kind.ITEM, Kind.PARAGRAPH, Kind.QUOTE, Kind.TABLE, Kind.FENCE, Kind.CODE)
_MAX_LABEL_WORDS = 4
_MAX_POINTER_CHARACTERS = 400
_LARGE_INDEX_CHARACTERS = 10_000
_MIN_TOPIC_WORDS = 40
"""A shorter section costs little more than the pointer that would replace it."""


def misplaced_lines(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each run of blocks in an index that is knowledge or an instruction."""
    for index in check.indexes:
        reader = _IndexReader(check, index)
        yield from reader.findings_in(outline_of_file(index.text).blocks, is_top_level=True)


class _IndexReader:
    def __init__(self, check: CheckContext, index: Memory) -> None:
        self._check = check
        self._index = index
        self._lines = split_lines(index.text)
        self._lines_with_entries = {entry.number - 1 for entry in check.entries_in(index)}
        self._name = "/".join(index.path.split("/")[-2:])
        self._is_generated = check.layouts[index.layout].is_generated(index.path)
        # Many owners keep knowledge in their index on purpose. It does harm once the index is nearly full.
        self._is_nearly_full = not check.has_room_for(index.path, new_entries=0)

    def findings_in(self, blocks: Sequence[Block], is_top_level: bool) -> Iterator[Finding]:
        for kind, group in groupby(blocks, self._kind_of):
            run = list(group)
            if kind in (RULE, CONTENT):
                yield self._finding(kind, range(run[0].start, run[-1].end), is_fixable=False)
            elif kind == _POINTER:
                yield from self._long_pointers(run)
            else:
                for block in run:
                    yield from self._findings_below(block, is_top_level)

    def _findings_below(self, block: Block, is_top_level: bool) -> Iterator[Finding]:
        """Look into a section or a region. Only a whole section can move, since its heading names it."""
        if block.is_generated:
            return
        is_title = block.kind is Kind.SECTION and block.level == 1
        can_stand_alone = block.kind is Kind.SECTION and is_top_level and not is_title
        kind = self._kind_of_section(block) if can_stand_alone else ""
        if kind:
            lines = range(block.inner_blocks[0].start, block.end)
            yield self._finding(kind, lines, self._can_move(kind, block), title=block.title)
        else:
            yield from self.findings_in(block.children, is_top_level and is_title)

    def _text_of(self, lines: range) -> str:
        return "".join(self._lines[lines.start : lines.stop])

    def _passages_in(self, block: Block) -> list[Passage]:
        return [passage for passage in passages_of(self._index.text) if passage.start in block.lines]

    def _kind_of(self, block: Block) -> str:
        """Return RULE, CONTENT, _POINTER or _LABEL, or "" if the block is none of them."""
        if block.kind not in _TEXT_KINDS:
            return ""
        if block.start in self._lines_with_entries:
            return _POINTER
        text = self._text_of(block.lines)
        if block.kind not in CODE_KINDS:
            if any(links_in(text)) or _NAMES_A_FILE.search(text) or self._names_topics(text):
                return _POINTER
            if _ABOUT_THE_INDEX.search(text):
                return ""
            if len(text.split()) <= _MAX_LABEL_WORDS:
                return _LABEL
        return RULE if any(map(_has_rule, self._passages_in(block))) else CONTENT

    def _names_topics(self, text: str) -> bool:
        """Tell whether a text lists topics by their bare names, with no link."""
        named = mentions_in(text, self._index.path).paths
        return sum(path in self._check.snapshot.by_path for path in named) > 1

    def _kind_of_section(self, section: Block) -> str:
        """Return RULE or CONTENT if all of a section is that, or else ""."""
        kinds = set()
        for block in section.inner_blocks:
            if block.kind is Kind.SECTION:
                kinds.add(self._kind_of_section(block))
            else:
                kinds.add(self._kind_of(block))
        kinds.discard(_LABEL)
        return kinds.pop() if kinds in ({RULE}, {CONTENT}) else ""

    def _can_move(self, kind: str, section: Block) -> bool:
        if any(links_in(section.title)) or any(block.missing_fence for block in walk([section])):
            return False
        if kind == RULE:
            return _can_become_policy(self._check, self._index)
        if any(map(_has_rule, self._passages_in(section))):  # in a heading, or in a few words
            return False
        is_long = len(self._text_of(section.lines).split()) >= _MIN_TOPIC_WORDS
        return is_long and bool(workstream_beside(self._check, self._index))

    def _finding(self, rule: str, lines: range, is_fixable: bool, title: str = "") -> Finding:
        message = quoted(self._lines[lines.start].strip("-* "))
        if len(lines) > 1:
            message += f" and {counted(len(lines) - 1, 'more line')}"
        if rule == RULE:
            message += " is an instruction; it belongs with the rules"
            cause = f"instructions in {self._name}"
        else:
            message += " is knowledge; it belongs in a topic"
            cause = f"knowledge in {self._name}"
        return Finding(
            rule,
            self._index.path,
            lines.start + 1,
            message,
            is_fixable=is_fixable,
            other=self._text_of(lines),
            replacement=title,
            cause=cause,
            is_default=self._is_generated or (is_fixable and self._is_nearly_full),
            # Only its owner knows which facts an agent needs at every start.
            needs_person=rule == CONTENT,
        )

    def _long_pointers(self, blocks: Sequence[Block]) -> Iterator[Finding]:
        for block in walk(blocks):
            if block.kind not in (Kind.PARAGRAPH, Kind.ROW):
                continue
            text = self._text_of(block.lines)
            if len(text) <= _MAX_POINTER_CHARACTERS:
                continue
            length = max((end - start for start, end in entry_spans(text)), default=len(text))
            if length > _MAX_POINTER_CHARACTERS:
                message = f"this line has {length:,} characters; move its detail into its topic"
                cause = f"long lines in {self._name}"
                is_large = self._is_nearly_full or len(self._index.text) > _LARGE_INDEX_CHARACTERS
                is_default = self._is_generated or is_large or length > 2 * _MAX_POINTER_CHARACTERS
                line = block.start + 1
                yield Finding(CONTENT, self._index.path, line, message, cause=cause, is_default=is_default)


def _has_rule(passage: Passage) -> bool:
    # An index loads at every start, so a plain command in it is followed like one in a policy.
    return bool(rules_in(passage, is_policy=True, is_directive=False))


def _can_become_policy(check: CheckContext, index: Memory) -> bool:
    """Tell whether a policy would have just the readers that the index has. It is shared with everyone."""
    if check.context.is_private(index.path) or check.context.config.require_enforcement:
        return False
    profiles = [profile for profile in check.snapshot.profiles if profile.layout == index.layout]
    if not all(profile.loads(index.path) for profile in profiles):
        return False
    return bool(check.layouts[index.layout].destinations(Draft("", "", Layer.POLICY, "")))


def workstream_beside(check: CheckContext, index: Memory) -> str:
    """Return the workstream whose new topics go into the folder of this index, or "" if that is unsure."""
    layout = check.layouts[index.layout]
    is_private = check.context.is_private
    if layout.is_generated(index.path):
        return ""
    if is_private(index.path) and not is_private(posixpath.join(posixpath.dirname(index.path), "topic.md")):
        return ""
    # Two folders may have the same workstream, and then a new topic could go into either.
    topics = [memory for memory in check.current if memory.layout == layout.name and layout.index_of(memory)]
    names = {topic.workstream for topic in topics if layout.index_of(topic) == index.path}
    names -= {topic.workstream for topic in topics if layout.index_of(topic) != index.path}
    if names:
        return min(names)
    is_only_index = [other for other in check.indexes if other.layout == layout.name] == [index]
    main_profiles = [profile for profile in check.snapshot.profiles if profile.name == layout.name]
    if is_only_index and any(profile.loads(index.path) for profile in main_profiles):
        return layout.suggest_workstream(index)
    return ""


RULES = [
    HealthRule(
        name=RULE,
        order=250,
        why="An index is rewritten and cut off without review, so a rule in it can be lost.",
        finder=misplaced_lines,
        fix_label="Make its section an advisory policy",
        is_cacheable=False,
        is_cacheable_if_clean=True,
    ),
    HealthRule(
        name=CONTENT,
        order=260,
        why="It loads every time, and can push other lines past the index's size limit.",
        finder=misplaced_lines,
        fix_label="Move its section to a topic, and leave a pointer",
        is_cacheable=False,
        is_cacheable_if_clean=True,
    ),
]
