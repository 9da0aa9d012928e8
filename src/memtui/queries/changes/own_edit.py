"""Make a person's own edit in an older text of the file, so that only the changes of others still show.

Three texts take part: `seen`, which others changed into `before`, which the person changed into `after`.
They are merged section by section and block by block. A merge of lines would cut fences and tables apart,
and put text under the wrong heading.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from memtui.errors import Conflict
from memtui.queries.similarity.scores import most_alike
from memtui.text.blocks.tree import Kind
from memtui.text.content import bare_lines
from memtui.text.diff import changed_runs, keep_line_ends
from memtui.text.merge import merge, merge_words
from memtui.text.passages import Passage, passages_of

_SAME_SCORE = 70


@dataclass(eq=False)
class _Piece:
    """The lines of one passage, or a line that is in none, such as one of the header."""

    text: str
    lines: range
    names: tuple[str, str]
    """What it is known by in another text, the surest first."""
    kind: Kind | None = None
    sentences: frozenset[str] = frozenset()
    leader: "_Piece | None" = None
    """Its parent item, its table's header or its lead-in."""


@dataclass(eq=False)
class _Section:
    """A heading and the text down to the next one. The first section of a file has no heading."""

    heading: _Piece | None = None
    names: tuple[str, str] = ("", "")
    body: list[_Piece] = field(default_factory=list)
    sentences: frozenset[str] = frozenset()
    """Empty, since one sentence in common does not make two sections the same."""

    @property
    def pieces(self) -> list[_Piece]:
        return [self.heading, *self.body] if self.heading else self.body

    @property
    def text(self) -> str:
        return "\n".join(piece.text for piece in self.pieces)


_Part = TypeVar("_Part", _Piece, _Section)


@dataclass(eq=False)
class _Versions(Generic[_Part]):
    """One piece or section, in each text that has it."""

    seen: _Part | None = None
    before: _Part | None = None
    after: _Part | None = None


class Unreviewed(NamedTuple):
    """What a person has yet to review in a file, and must still be there to review after their edit."""

    lost_lines: Collection[int] = ()
    """The first line in `seen` of each rule that no longer loads."""
    new_entries: Collection[range] = ()
    """The lines in `before` of each entry that others added."""


def with_own_edit(seen: str, before: str, after: str, unreviewed: Unreviewed) -> str:
    """Return `seen` with the edit that made `after` of `before`."""
    texts = [_sections_of(content) for content in (seen, before, after)]
    old, base, new = ([piece for section in text for piece in section.pieces] for text in texts)
    merger = _Merger(old, base, new, unreviewed.lost_lines)
    pieces: list[_Piece] = []
    for section in _aligned(*texts):
        heading = section.before.heading if section.before and not section.seen else None
        # An entry that others added stays new as a whole, whatever the person has done inside it.
        if not (heading and any(heading.lines.start in entry for entry in unreviewed.new_entries)):
            pieces += merger.merged(section)
    gaps = {(a.names, b.names): b.lines.start - a.lines.stop for a, b in (*pairwise(new), *pairwise(old))}
    lines = [piece.text for piece in pieces[:1]]
    for above, piece in pairwise(pieces):
        lines += [""] * gaps.get((above.names, piece.names), 0 if _is_one_block(above, piece) else 1)
        lines.append(piece.text)
    return keep_line_ends(seen, "".join(line + "\n" for line in lines))


class _Merger:
    def __init__(
        self, seen: list[_Piece], before: list[_Piece], after: list[_Piece], lost_lines: Collection[int]
    ) -> None:
        self._lost = {piece for piece in seen if any(line in piece.lines for line in lost_lines)}
        self._their_sentences = _sentences_in(before) - _sentences_in(seen)
        self._taken_out = {piece.text for piece in before} - {piece.text for piece in after}

    def merged(self, section: _Versions[_Section]) -> list[_Piece]:
        sides = [side or _Section() for side in (section.seen, section.before, section.after)]
        heading = _Versions(*(side.heading for side in sides))
        pieces = [heading, *_aligned(*(side.body for side in sides))]
        results = {versions: self._result(versions) for versions in pieces}
        # What others removed makes no sense without its heading and its lead-in, which the person may
        # have moved away.
        by_seen = {versions.seen: versions for versions in pieces if versions.seen}
        needed = {versions for versions in pieces if results[versions] and not versions.after}
        for versions in reversed(pieces):
            if versions in needed and versions.seen:
                results[versions] = results[versions] or versions.seen
                needed.add(by_seen[versions.seen.leader] if versions.seen.leader else heading)
        return [piece for piece in results.values() if piece]

    def _result(self, versions: _Versions[_Piece]) -> _Piece | None:
        seen, before, after = versions.seen, versions.before, versions.after
        if seen in self._lost:
            return seen
        if not seen:
            return after if after and not before and not self._is_theirs(after) else None
        if not before:
            return after or (None if seen.text in self._taken_out else seen)
        return replace(after, text=_both_edits(seen.text, before.text, after.text)) if after else None

    def _is_theirs(self, piece: _Piece) -> bool:
        """Tell whether the person only moved what others wrote, or added a row to a table of theirs."""
        if piece.kind is Kind.ROW and piece.leader and self._is_theirs(piece.leader):
            return True
        return piece.kind is not Kind.SECTION and bool(piece.sentences & self._their_sentences)


def _both_edits(seen: str, before: str, after: str) -> str:
    if before in (seen, after):
        return after if before == seen else seen
    try:
        return (merge if "\n" in seen + before + after else merge_words)(before, after, seen)
    except Conflict:
        return seen  # it is better to show a little of the person's own edit than to hide another's


def _sentences_in(pieces: Sequence[_Piece]) -> set[str]:
    return {key for piece in pieces for key in piece.sentences}


def _is_one_block(above: _Piece, piece: _Piece) -> bool:
    """Tell whether two pieces that are new neighbours are of one table, one list or the file's header."""
    if piece.kind is Kind.ROW:
        return above.kind in (Kind.TABLE, Kind.ROW)
    return above.kind is piece.kind and piece.kind in (Kind.ITEM, None)


# Cutting a text up


def _sections_of(content: str) -> list[_Section]:
    sections = [_Section()]
    by_first_line: dict[str, _Piece] = {}
    for piece, passage in _pieces_of(content):
        if passage and passage.kind is Kind.SECTION:
            title = " ".join(piece.sentences)
            sections.append(_Section(piece, names=("\n".join([*passage.headings[-1:], title]), f"#{title}")))
            by_first_line.clear()
            continue
        if passage and passage.lead_in:
            piece.leader = by_first_line.get(passage.lead_in.partition("\n")[0])
        by_first_line[piece.text.partition("\n")[0]] = piece
        sections[-1].body.append(piece)
    return sections


def _pieces_of(content: str) -> Iterator[tuple[_Piece, Passage | None]]:
    """Yield each piece with its first passage. The index entries that share a line are one piece."""
    lines = bare_lines(content)
    by_start = defaultdict(list)
    for passage in passages_of(content):
        by_start[passage.start].append(passage)
    start = 0
    while start < len(lines):
        passages: list[Passage] = []
        stop = start
        while stop == start or any(passage.end > stop for passage in passages):
            passages += by_start.get(stop, ())
            stop += 1
        text = "\n".join(lines[start:stop])
        piece = _Piece(text, range(start, stop), names=(text, " ".join(text.split())))
        if passages:
            kind = Kind.ITEM if passages[0].kind is Kind.ENTRY else passages[0].kind
            keys = frozenset(sentence.key for passage in passages for sentence in passage.sentences)
            yield replace(piece, kind=kind, sentences=keys), passages[0]
        elif text.strip():
            yield piece, None
        start = stop


# Finding a part again in another text


def _aligned(seen: list[_Part], before: list[_Part], after: list[_Part]) -> list[_Versions[_Part]]:
    """List every part once with its versions. They keep the order of `seen`, unless the person changed it."""
    earlier, later = _pairs(before, seen), _pairs(before, after)
    known = [_Versions(earlier.get(part), part, later.get(part)) for part in before]
    by_seen = {versions.seen: versions for versions in known}
    by_after = {versions.after: versions for versions in known}
    is_reordered = [by_after[part] for part in after if part in by_after] != [v for v in known if v.after]

    # The person may have written again what others removed.
    added = [part for part in after if part not in by_after]
    restored = _pairs([part for part in seen if part not in by_seen], added, is_exact=True)
    in_seen = [by_seen.get(part) or _Versions(part, None, restored.get(part)) for part in seen]
    by_after |= {versions.after: versions for versions in in_seen}
    in_after = [by_after.get(part) or _Versions(None, None, part) for part in after]
    if is_reordered:
        return _interleaved(in_after, in_seen, goes_first=lambda versions: False)
    return _interleaved(in_seen, in_after, goes_first=lambda versions: not versions.after)


def _interleaved(
    main: list[_Versions[_Part]],
    other: list[_Versions[_Part]],
    goes_first: Callable[[_Versions[_Part]], bool],
) -> list[_Versions[_Part]]:
    """Add to `main` what only `other` has, each below its neighbour there and below those that go first."""
    in_main = set(main)
    below: dict[_Versions[_Part] | None, list[_Versions[_Part]]] = defaultdict(list)
    neighbour = None
    for versions in other:
        if versions in in_main:
            neighbour = versions
        else:
            below[neighbour].append(versions)
    result = []
    waiting = below[None]
    for versions in main:
        if not goes_first(versions):
            result += waiting
            waiting = []
        result.append(versions)
        waiting += below[versions]
    return result + waiting


def _pairs(old: list[_Part], new: list[_Part], is_exact: bool = False) -> dict[_Part, _Part]:
    """Find for each old part the new one that has its name, or else one of its sentences or a like text."""
    pairs: dict[_Part, _Part] = {}
    for rank in range(2):
        # Those that are in the same order come first, so that a repeated line finds its own place.
        runs = changed_runs([part.names[rank] for part in old], [part.names[rank] for part in new])
        old_left = dict.fromkeys(part for start, stop, _, _ in runs for part in old[start:stop])
        new_left = dict.fromkeys(part for _, _, start, stop in runs for part in new[start:stop])
        same = (part for part in old if part not in old_left), (part for part in new if part not in new_left)
        pairs.update(zip(*same, strict=True))
        by_name = defaultdict(list)
        for part in new_left:
            by_name[part.names[rank]].append(part)
        for part in old_left:
            if by_name[part.names[rank]]:
                pairs[part] = by_name[part.names[rank]].pop(0)
                del new_left[pairs[part]]
        old, new = [part for part in old_left if part not in pairs], list(new_left)
    texts = [part.text for part in new]
    for part in [] if is_exact else old:
        place = next((place for place, other in enumerate(new) if part.sentences & other.sentences), None)
        if place is None and (match := most_alike(part.text, texts, _SAME_SCORE)):
            place = match[0]
        if place is not None:
            pairs[part] = new.pop(place)
            del texts[place]
    return pairs
