"""Two texts compared as prose: by paragraph and by word, so that wrapping makes no difference."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.loosening import loosenings, weakenings_in
from memtui.text.diff import changed_runs
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline
from memtui.text.secrets.detection import masked_text

_METADATA_LABELS = {"by", "author", "date", "proposed", "status", "supersedes", "superseded by", "sources"}
_METADATA_LABELS |= {"enforced by", "requested by"}
_OPENS_BLOCK = re.compile(r"\s*(?:[-*+] |\d+[.)] |\*\*[^*]{1,40}(?::\*\*|\*\*:)|📌|Why:)")
_STANDS_ALONE = re.compile(r"\s*(?:#{1,6} |\||[-*_]{3,}\s*$)")
# Each word with the space before it. In scripts that have no spaces, each character is a word.
_WORD = re.compile(r"\s*(?:[^\W\u2e80-\u9fff]+|\S)")
_CONTEXT = 1
_SHORTEST_FOLD = 2
_ALIKE = 50
_PAIRING_REACH = 8

Words = tuple[tuple[str, bool], ...]
"""Runs of text, each with whether it differs from the other side."""


@dataclass(frozen=True)
class ParagraphPair:
    """One paragraph, list item or line of code. A side is None if only the other has it."""

    old: Words | None
    new: Words | None
    is_same: bool = False


@dataclass(frozen=True)
class Fold:
    rows: int


@dataclass(frozen=True)
class Comparison:
    metadata: tuple[tuple[str, str, str], ...]
    """Each key that differs, with its old value and its new."""
    rows: tuple[ParagraphPair, ...]
    is_identical: bool
    loosens: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        """Empty if the wording differs."""
        if not all(row.is_same for row in self.rows):
            return ""
        if self.is_identical or self.metadata:
            return "The text is the same."
        return "They differ only in wrapping, spacing or the depth of headings."

    def folded(self) -> Iterator[ParagraphPair | Fold]:
        changed = [position for position, row in enumerate(self.rows) if not row.is_same]
        done = 0
        for position in [*changed, len(self.rows)]:
            start = done + (_CONTEXT if done else 0)
            end = position - (_CONTEXT if position < len(self.rows) else 0)
            if end - start >= _SHORTEST_FOLD:
                yield from self.rows[done:start]
                yield Fold(end - start)
                done = end
            yield from self.rows[done : position + 1]
            done = position + 1


@dataclass(frozen=True)
class _Block:
    text: str
    key: str
    is_code: bool = False


def compare(old: str, new: str, is_policy: bool = False) -> Comparison:
    (old_keys, old_blocks), (new_keys, new_blocks) = _parts(old), _parts(new)
    values = ((key, old_keys.get(key, ""), new_keys.get(key, "")) for key in old_keys | new_keys)
    rows: list[ParagraphPair] = []
    done = 0
    for old_start, old_end, new_start, new_end in _runs(
        [b.key for b in old_blocks], [b.key for b in new_blocks]
    ):
        rows += map(_same, old_blocks[done:old_start])
        rows += _paired(old_blocks[old_start:old_end], new_blocks[new_start:new_end])
        done = old_end
    rows += map(_same, old_blocks[done:])
    return Comparison(
        tuple(value for value in values if value[1] != value[2]),
        tuple(rows),
        old == new,
        tuple(loosenings(old, new)) if is_policy and old and new else (),
    )


def _parts(text: str) -> tuple[dict[str, str], list[_Block]]:
    header = read_header(text)
    keys = {key: header.text(key) for key in header.values}
    outline = Outline(text[header.body_start :])
    heading = outline.title_heading()
    _, end_of_byline = outline.field_block(heading.index + 1 if heading else 0)
    blocks: list[_Block] = []
    lines: list[str] = []

    def close() -> None:
        if lines:
            joined = " ".join([lines[0].rstrip(), *(line.strip().removeprefix("> ") for line in lines[1:])])
            words = _WORD.findall(re.sub(r"^#+", "#", joined))
            blocks.append(_Block(joined, " ".join(word.strip() for word in words)))
            lines.clear()

    for index, line in enumerate(outline.lines):
        field = outline.field_at(index) if index < end_of_byline else None
        is_code = index in outline.fenced or (
            not lines and line.startswith(("    ", "\t")) and bool(line.strip())
        )
        if is_code or field or not line.strip() or _OPENS_BLOCK.match(line) or _STANDS_ALONE.match(line):
            close()
        if field and field[0] in _METADATA_LABELS and field[0] not in keys:
            keys[field[0]] = field[1]
        elif is_code:
            blocks.append(_Block(line, line, is_code=True))
        elif line.strip():
            lines.append(line)
            if _STANDS_ALONE.match(line):
                close()
    close()
    return keys, blocks


def _runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """A removal and the addition beside it are one run."""
    runs: list[tuple[int, int, int, int]] = []
    for run in changed_runs(old, new):
        if runs and (runs[-1][1], runs[-1][3]) == (run[0], run[2]):
            run = (runs[-1][0], run[1], runs.pop()[2], run[3])
        runs.append(run)
    return runs


def _same(block: _Block) -> ParagraphPair:
    return ParagraphPair(((block.text, False),), ((block.text, False),), is_same=True)


def _paired(old: Sequence[_Block], new: Sequence[_Block]) -> Iterator[ParagraphPair]:
    """A paragraph is set beside the one that it became, if there is one."""
    done = 0
    for block in old:
        reach = range(done, min(len(new), done + _PAIRING_REACH))
        score, position = max(((fuzz.ratio(block.key, new[i].key), -i) for i in reach), default=(0, 0))
        if score < _ALIKE and not len(old) == len(new) == 1:
            yield ParagraphPair(((block.text, False),), None)
            continue
        yield from (ParagraphPair(None, ((added.text, False),)) for added in new[done:-position])
        yield _by_word(block, new[-position])
        done = 1 - position
    yield from (ParagraphPair(None, ((added.text, False),)) for added in new[done:])


def _by_word(old: _Block, new: _Block) -> ParagraphPair:
    sides = [_WORD.findall(block.text) for block in (old, new)]
    runs = _runs(*([word if old.is_code else word.strip() for word in side] for side in sides))
    return ParagraphPair(
        _marked(sides[0], [run[:2] for run in runs]), _marked(sides[1], [run[2:] for run in runs])
    )


def _marked(words: Sequence[str], runs: Sequence[tuple[int, int]]) -> Words:
    parts: list[tuple[str, bool]] = []
    done = 0
    for start, end in runs:
        changed = "".join(words[start:end])
        space = changed[: len(changed) - len(changed.lstrip())]
        parts += [("".join(words[done:start]) + space, False), (changed.lstrip(), True)]
        done = end
    return tuple(part for part in (*parts, ("".join(words[done:]), False)) if part[0])


def comparison_of(snapshot: Snapshot, change: Proposal) -> Comparison:
    old, new = (change.approved and change.approved.text) or "", change.text if change.subject else ""
    return replace(
        compare(masked_text(old), masked_text(new)), loosens=tuple(weakenings_in(snapshot, change))
    )
