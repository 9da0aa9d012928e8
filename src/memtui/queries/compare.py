"""Compare two texts by paragraph and by word, so that line wrapping makes no difference."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from memtui.frozen import frozen
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.loosening import loosenings, weakenings_in
from memtui.text.blocks.tree import Kind, walk
from memtui.text.diff import changed_runs
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline
from memtui.text.regex import Regex
from memtui.text.secrets.detection import masked_text

_METADATA_LABELS = {
    "by",
    "author",
    "date",
    "proposed",
    "status",
    "supersedes",
    "superseded by",
    "sources",
    "enforced by",
    "requested by",
}
_STARTS_FIELD = Regex(r"\s*(?:\*\*[^*]{1,40}(?::\*\*|\*\*:)|📌|Why:)")
_WORD = Regex(r"\s*(?:[^\W\u2e80-\u9fff]+|\S)")
_CONTEXT_ROWS = 1
_MIN_FOLDED_ROWS = 2
_MIN_PAIR_SCORE = 50
_PAIR_LOOKAHEAD = 8

Words = tuple[tuple[str, bool], ...]
"""Pieces of text, each with whether it differs from the other side."""


@frozen
class ParagraphPair:
    """One paragraph, list item or line of code. A side is None if only the other has it."""

    old: Words | None
    new: Words | None
    is_same: bool = False


@frozen
class Fold:
    """A number of unchanged rows that are not shown."""

    rows: int


@frozen
class Comparison:
    metadata: tuple[tuple[str, str, str], ...]
    """Each key that differs, with its old value and its new value."""
    rows: tuple[ParagraphPair, ...]
    is_identical: bool
    loosens: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        """A sentence that says that the wording is the same. Empty if it differs."""
        if not all(row.is_same for row in self.rows):
            return ""
        if self.is_identical or self.metadata:
            return "The text is the same."
        return "They differ only in wrapping, spacing or the depth of headings."

    def folded(self) -> Iterator[ParagraphPair | Fold]:
        """Yield the rows, with a `Fold` in place of the unchanged rows that are far from a change."""
        changed = [position for position, row in enumerate(self.rows) if not row.is_same]
        done = 0
        for position in [*changed, len(self.rows)]:
            fold_start = done + _CONTEXT_ROWS if done else 0
            fold_end = position - _CONTEXT_ROWS if position < len(self.rows) else position
            if fold_end - fold_start >= _MIN_FOLDED_ROWS:
                yield from self.rows[done:fold_start]
                yield Fold(fold_end - fold_start)
                done = fold_end
            yield from self.rows[done : position + 1]
            done = position + 1


@frozen
class _Block:
    text: str
    key: str
    """The text in the form that is compared."""
    is_code: bool = False

    @property
    def unmarked(self) -> Words:
        return ((self.text, False),)


def compare(old: str, new: str, is_policy: bool = False) -> Comparison:
    """Compare two texts. For a policy, also list how the new text is weaker."""
    old_keys, old_blocks = _split(old)
    new_keys, new_blocks = _split(new)
    metadata = []
    for key in old_keys | new_keys:
        old_value, new_value = old_keys.get(key, ""), new_keys.get(key, "")
        if old_value != new_value:
            metadata.append((key, old_value, new_value))
    loosens = loosenings(old, new) if is_policy and old and new else []
    return Comparison(tuple(metadata), tuple(_rows(old_blocks, new_blocks)), old == new, tuple(loosens))


def comparison_of(snapshot: Snapshot, change: Proposal) -> Comparison:
    """Compare an unreviewed change with the text that was last approved. Secrets are masked."""
    old = change.approved.text if change.approved else None
    new = change.text if change.subject else ""
    comparison = compare(masked_text(old or ""), masked_text(new))
    return replace(comparison, loosens=tuple(weakenings_in(snapshot, change)))


def _split(text: str) -> tuple[dict[str, str], list[_Block]]:
    """Split a text into its metadata, from the header and the byline, and the blocks of its body."""
    header = read_header(text)
    metadata = {key: header.text(key) for key in header.values}
    outline = Outline(text[header.body_start :])
    heading = outline.title_heading()
    _, end_of_byline = outline.field_block(heading.end if heading else 0)
    blocks: list[_Block] = []
    paragraph: list[str] = []

    def end_paragraph() -> None:
        if paragraph:
            blocks.append(_paragraph_block(paragraph))
            paragraph.clear()

    edges = {index for block in walk(outline.blocks) for index in (block.start, block.body_start, block.end)}
    code = outline.fenced | {index for block in outline.blocks_of_kind(Kind.CODE) for index in block.lines}
    for index, line in enumerate(outline.lines):
        field = outline.field_at(index) if index < end_of_byline else None
        is_blank = not line.strip()
        is_code = index in code
        if is_code or field or is_blank or index in edges or _STARTS_FIELD.match(line):
            end_paragraph()
        if field and field[0] in _METADATA_LABELS and field[0] not in metadata:
            metadata[field[0]] = field[1]
        elif is_code:
            blocks.append(_Block(line, line, is_code=True))
        elif not is_blank:
            paragraph.append(line)
    end_paragraph()
    return metadata, blocks


def _paragraph_block(lines: Sequence[str]) -> _Block:
    wrapped_lines = [line.strip().removeprefix("> ") for line in lines[1:]]
    text = " ".join([lines[0].rstrip(), *wrapped_lines])
    words = _WORD.findall(re.sub(r"^#+", "#", text))
    return _Block(text, key=" ".join(word.strip() for word in words))


def _rows(old: Sequence[_Block], new: Sequence[_Block]) -> Iterator[ParagraphPair]:
    done = 0
    runs = _changed_runs([block.key for block in old], [block.key for block in new])
    for old_start, old_end, new_start, new_end in runs:
        yield from map(_unchanged_row, old[done:old_start])
        yield from _changed_rows(old[old_start:old_end], new[new_start:new_end])
        done = old_end
    yield from map(_unchanged_row, old[done:])


def _changed_runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """Return the ranges that differ. A removal and the addition next to it are joined."""
    runs: list[tuple[int, int, int, int]] = []
    previous_ends = None
    for old_start, old_end, new_start, new_end in changed_runs(old, new):
        if (old_start, new_start) == previous_ends:
            old_start, _, new_start, _ = runs.pop()
        runs.append((old_start, old_end, new_start, new_end))
        previous_ends = (old_end, new_end)
    return runs


def _unchanged_row(block: _Block) -> ParagraphPair:
    return ParagraphPair(block.unmarked, block.unmarked, is_same=True)


def _added_row(block: _Block) -> ParagraphPair:
    return ParagraphPair(None, block.unmarked)


def _changed_rows(old: Sequence[_Block], new: Sequence[_Block]) -> Iterator[ParagraphPair]:
    """Put each old block beside the new block that it became, if there is one."""
    if len(old) == len(new) == 1:
        yield _compare_words(old[0], new[0])
        return
    done = 0
    for block in old:
        scores = [fuzz.ratio(block.key, other.key) for other in new[done : done + _PAIR_LOOKAHEAD]]
        best_score = max(scores, default=0)
        if best_score < _MIN_PAIR_SCORE:
            yield ParagraphPair(block.unmarked, None)
            continue
        position = done + scores.index(best_score)
        yield from map(_added_row, new[done:position])
        yield _compare_words(block, new[position])
        done = position + 1
    yield from map(_added_row, new[done:])


def _compare_words(old: _Block, new: _Block) -> ParagraphPair:
    old_words, new_words = _WORD.findall(old.text), _WORD.findall(new.text)
    if old.is_code:  # spaces count in code
        runs = _changed_runs(old_words, new_words)
    else:
        runs = _changed_runs([word.strip() for word in old_words], [word.strip() for word in new_words])
    old_ranges = [(start, end) for start, end, _, _ in runs]
    new_ranges = [(start, end) for _, _, start, end in runs]
    return ParagraphPair(_mark_changes(old_words, old_ranges), _mark_changes(new_words, new_ranges))


def _mark_changes(words: Sequence[str], changed_ranges: Sequence[tuple[int, int]]) -> Words:
    pieces: list[tuple[str, bool]] = []
    done = 0
    for start, end in changed_ranges:
        changed = "".join(words[start:end])
        leading_space = changed.removesuffix(changed.lstrip())
        pieces.append(("".join(words[done:start]) + leading_space, False))
        pieces.append((changed.lstrip(), True))
        done = end
    pieces.append(("".join(words[done:]), False))
    return tuple((text, is_changed) for text, is_changed in pieces if text)
