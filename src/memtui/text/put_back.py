"""Put a piece of one version of a text into another version, at the place where it stood."""

import re
from collections import Counter
from collections.abc import Sequence

from memtui.text.blocks.tree import Block, Kind, walk
from memtui.text.content import bare_lines
from memtui.text.diff import keep_line_ends
from memtui.text.outline import outline_of_file
from memtui.text.parts import text_start
from memtui.text.passages import Passage, passages_of, words_of
from memtui.text.regex import Regex

_LINK_TARGET = Regex(r"\]\(([^()\s]+)\)|\[\[([^\[\]]+)\]\]")


def with_entry(source: str, span: range, target: str, entries: Sequence[range]) -> str:
    """Copy the lines `span` of `source` into `target`, but not into the middle of one of its `entries`."""
    position = _position_after_shared_line(bare_lines(source), span.start, bare_lines(target))
    for entry in entries:
        if entry.start < position < entry.stop:
            position = entry.stop
    return with_lines_at(source, span, target, position)


def with_lines_at(source: str, span: range, target: str, position: int) -> str:
    """Copy the lines `span` of `source` above that line of `target`, with the blank lines that they need."""
    return _ended_like(target, _inserted(bare_lines(target), position, bare_lines(source), span))


def without_lines(content: str, span: range) -> str:
    """Take lines out, and leave no second blank line in their place."""
    lines = bare_lines(content)
    above, below = lines[: span.start], lines[span.stop :]
    if _is_blank(lines, span.start - 1) and below and not below[0].strip():
        del below[0]
    while not below and above and not above[-1].strip():
        above.pop()
    return _ended_like(content, above + below)


def with_passage(source: str, passage: Passage, target: str) -> str:
    """Put a passage of `source` back into `target`, with any heading above it that has gone too."""
    remnant = _remnant_of(passage, passages_of(source), passages_of(target))
    if remnant:
        return _completed(remnant, passage, target)
    if passage.kind is Kind.ENTRY:
        beside = _beside_sibling(source, passage, target)
        if beside:
            return beside
    for leader in _leaders(source, passage):
        if not _counterpart(leader, source, target):
            target = _with_own_lines(source, leader, target)
    return _with_own_lines(source, passage, target)


def missing_leaders(source: str, passage: Passage, target: str) -> list[Passage]:
    """List the headings and lead-ins that `with_passage` would put back with a passage, outermost first."""
    return [leader for leader in _leaders(source, passage) if not _counterpart(leader, source, target)]


def introduced_by(source: str, passage: Passage) -> list[Passage]:
    """List the rows below a table's header, or the list, table or code below a line that ends in a colon."""
    if passage.kind is not Kind.TABLE and not passage.text.rstrip("*_ ").endswith(":"):
        return []
    introduced = [passage]
    lead_ins = set()
    for other in passages_of(source):
        if other.start >= passage.end:
            last = introduced[-1]
            lead_ins.add(last.text.partition("\n")[0] if last.kind is Kind.TABLE else last.text)
            if other.lead_in not in lead_ins:
                break
            introduced.append(other)
    return introduced[1:]


def with_introduced(source: str, passage: Passage, target: str) -> str:
    """Put back what a passage introduced, unless that or a new wording of it follows it in `target`."""
    introduced, found = introduced_by(source, passage), _counterpart(passage, source, target)
    if not introduced or not found:
        return target
    unrelated = {other.text for other in passages_of(source)} - {other.text for other in introduced}
    for first in introduced_by(target, found)[:1]:
        if first.kind is introduced[0].kind and first.text not in unrelated:
            return target
    span = range(introduced[0].start, introduced[-1].end)
    return _ended_like(target, _inserted(bare_lines(target), found.end, bare_lines(source), span))


def _remnant_of(passage: Passage, old: Sequence[Passage], new: Sequence[Passage]) -> Passage | None:
    """Find what is left of a passage that was cut short: it has one of its sentences, or its link."""
    counts = Counter(sentence.key for other in old for sentence in other.sentences)
    own_keys = {sentence.key for sentence in passage.sentences if counts[sentence.key] == 1}
    link = _only_link(passage)
    old_texts = {other.text for other in old} - {passage.text}
    for other in new:
        if other.kind is Kind.SECTION or other.text in old_texts:
            continue
        if own_keys & _keys(other) or (link and link == _only_link(other)):
            return other
    return None


def _only_link(passage: Passage) -> tuple[str, str] | None:
    links = _LINK_TARGET.findall(passage.text)
    return links[0] if len(links) == 1 else None


def _keys(passage: Passage) -> set[str]:
    return {sentence.key for sentence in passage.sentences}


def _completed(remnant: Passage, passage: Passage, target: str) -> str:
    """Give a passage its old words again. If it has gained words of its own, add only the missing ones."""
    is_same_entry = _only_link(passage) is not None and _only_link(passage) == _only_link(remnant)
    if _keys(remnant) <= _keys(passage) or is_same_entry:
        text = remnant.text[: text_start(remnant.text)] + passage.text[text_start(passage.text) :]
    else:
        missing = [sentence.text for sentence in passage.sentences if sentence.key not in _keys(remnant)]
        text = " ".join([remnant.text.rstrip(), *missing])
    return with_text(target, remnant, text)


def _beside_sibling(source: str, entry: Passage, target: str) -> str:
    """Put an index entry back on the line that it shared with others. Return "" if that line has gone."""
    siblings = [other for other in passages_of(source) if other.kind is Kind.ENTRY]
    siblings = [other for other in siblings if other.start == entry.start]
    if entry not in siblings or len(siblings) < 2:
        return ""
    line = "\n".join(bare_lines(source)[entry.start : siblings[-1].end])
    separator = line.partition(siblings[0].text)[2].partition(siblings[1].text)[0]
    place = siblings.index(entry)
    for sibling in [*siblings[:place][::-1], *siblings[place + 1 :]]:
        found = _counterpart(sibling, source, target)
        if found and found.kind is Kind.ENTRY:
            texts = [found.text, entry.text] if siblings.index(sibling) < place else [entry.text, found.text]
            return with_text(target, found, separator.join(texts))
    return ""


def with_text(content: str, passage: Passage, text: str) -> str:
    """Put another text in the place of a passage."""
    lines = bare_lines(content)
    own_lines = "\n".join(lines[passage.start : passage.end])
    lines[passage.start : passage.end] = own_lines.replace(passage.text, text, 1).split("\n")
    return _ended_like(content, lines)


def _leaders(source: str, passage: Passage) -> list[Passage]:
    """List what gives a passage its meaning, outermost first: its headings, and what introduces it."""
    above = [other for other in passages_of(source) if other.start < passage.start]
    starts = {block.start for block in _blocks_around(source, passage.start) if block.kind is not Kind.REGION}
    leaders = [other for other in above if other.start in starts and other.kind is not Kind.ENTRY]
    lead_ins = [other for other in above if passage.lead_in and other.text == passage.lead_in]
    if lead_ins and lead_ins[-1] not in leaders:
        leaders.append(lead_ins[-1])
    # A file's title is often reworded, and it should not have two.
    return [leader for leader in leaders if leader.headings or not leader.text.startswith("# ")]


def _blocks_around(content: str, line: int) -> list[Block]:
    return [block for block in walk(outline_of_file(content).blocks) if block.start <= line < block.end]


def _counterpart(passage: Passage, source: str, target: str) -> Passage | None:
    """Find a passage of `source` in `target` by its words, under the same heading if there are several."""
    words = words_of(passage.text[text_start(passage.text) :])
    same = [other for other in passages_of(target) if other.sentences == passage.sentences]
    if not same and words:
        same = [other for other in passages_of(target) if _keys(other) == _keys(passage)]
    is_repeated = sum(_keys(other) == _keys(passage) for other in passages_of(source)) > 1
    under_same_heading = [other for other in same if other.headings[-1:] == passage.headings[-1:]]
    if under_same_heading or is_repeated:
        same = under_same_heading
    return same[0] if same and passage.sentences else None


def _with_own_lines(source: str, passage: Passage, target: str) -> str:
    old, new = bare_lines(source), bare_lines(target)
    position = _position_of(source, passage, target)
    if passage.kind is Kind.ENTRY:
        old[passage.start : passage.end] = [f"- {passage.text}"]
        return _ended_like(target, _inserted(new, position, old, range(passage.start, passage.start + 1)))
    return _ended_like(target, _inserted(new, position, old, range(passage.start, passage.end)))


def _position_of(source: str, passage: Passage, target: str) -> int:
    """Return the line of `target` above which a passage belongs: after the nearest neighbour that is left."""
    above = [other for other in passages_of(source) if other.end <= passage.start]
    own_blocks = {block.start for block in _blocks_around(source, passage.start)}
    for neighbour in reversed(above):
        found = _counterpart(neighbour, source, target)
        if not found:
            continue
        is_leader = neighbour.start in own_blocks
        has_moved = found.headings[-1:] != neighbour.headings[-1:] and not is_leader
        if has_moved and passage.kind is not Kind.SECTION and _has_heading(target, neighbour.headings):
            continue
        # Leave each block of the neighbour that the passage was not in, such as its section or its item.
        left = [block for block in _blocks_around(source, neighbour.start) if block.start not in own_blocks]
        around = _blocks_around(target, found.start)
        ends = [block.end for block in around[max(0, len(around) - len(left)) :]] if left else []
        if passage.kind is Kind.SECTION:
            ends.append(_next_heading(target, found.end))
        return _without_blanks_above(bare_lines(target), max([found.end, *ends]))
    return _start_of_body(target, passage)


def _has_heading(content: str, headings: Sequence[str]) -> bool:
    return any(passage.headings[-1:] == headings[-1:] for passage in passages_of(content))


def _next_heading(content: str, line: int) -> int:
    starts = (passage.start for passage in passages_of(content) if passage.kind is Kind.SECTION)
    return next((start for start in starts if start >= line), len(bare_lines(content)))


def _start_of_body(content: str, passage: Passage) -> int:
    """Return the first line below the header and the title. A heading must not take in the text there."""
    passages = passages_of(content)
    if not passages:
        return len(bare_lines(content))
    first = passages[0]
    position = first.end if first.text.startswith("# ") else first.start
    if passage.kind is Kind.SECTION:
        return _next_heading(content, position)
    return position


def _without_blanks_above(lines: Sequence[str], position: int) -> int:
    position = min(position, len(lines))
    while position and not lines[position - 1].strip():
        position -= 1
    return position


def _position_after_shared_line(old: Sequence[str], start: int, new: Sequence[str]) -> int:
    """Return the place in `new` below the nearest line above `start` that both texts have just once."""
    old_counts, new_counts = Counter(old), Counter(new)
    for line in reversed(old[:start]):
        if line.strip() and old_counts[line] == new_counts[line] == 1:
            return new.index(line) + 1
    return 0


def _inserted(new: Sequence[str], position: int, old: Sequence[str], span: range) -> list[str]:
    """Insert old lines. Between them and a neighbour there is a blank line, unless none belongs there."""
    lines = list(old[span.start : span.stop])
    first_line = lines[0]
    if not _is_blank(new, position - 1) and _needs_gap(
        first_line, new[position - 1], old[: span.start][::-1]
    ):
        if position < len(new) and _is_blank(new, position):
            position += 1
        else:
            lines.insert(0, "")
    if not _is_blank(new, position) and _needs_gap(first_line, new[position], old[span.stop :]):
        lines.append("")
    return [*new[:position], *lines, *new[position:]]


def _needs_gap(line: str, neighbour: str, old_side: Sequence[str]) -> bool:
    """Tell whether a blank line goes before a new neighbour. `old_side` was on that side, nearest first."""
    old_neighbour = next((other for other in old_side if other.strip()), "")
    if neighbour == old_neighbour or (_continues(neighbour, line) and _continues(old_neighbour, line)):
        return _is_blank(old_side, 0)
    return not _continues(neighbour, line)


def _continues(neighbour: str, line: str) -> bool:
    """Tell whether two lines can be in one list or one table with no blank line between them."""
    if line.lstrip().startswith("|"):
        return neighbour.lstrip().startswith("|")
    return _is_item(line) and (_is_item(neighbour) or neighbour.startswith((" ", "\t")))


def _is_item(line: str) -> bool:
    return bool(re.match(r"\s*(?:[-*+]|\d+[.)])\s", line))


def _is_blank(lines: Sequence[str], index: int) -> bool:
    return not 0 <= index < len(lines) or not lines[index].strip()


def _ended_like(original: str, lines: Sequence[str]) -> str:
    return keep_line_ends(original, "".join(line + "\n" for line in lines))
