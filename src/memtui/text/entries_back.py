"""Put a note's entries back into an index, from the diff that took them out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from memtui.errors import Conflict
from memtui.text.blocks.fences import indent_of
from memtui.text.blocks.tree import Kind
from memtui.text.content import Text, bare_lines, split_lines
from memtui.text.diff import FileDiff, Hunk
from memtui.text.display import one_line
from memtui.text.index_entries import with_entry
from memtui.text.link_places import Entry, entries_in, prose_at
from memtui.text.links import Pointer, links_in
from memtui.text.outline import outline_of_file
from memtui.text.patch.apply import apply_diff
from memtui.text.put_back import with_lines_at
from memtui.text.short_diff.filling import is_known_line

IsWanted = Callable[[Pointer], bool]


def with_entries_back(index: str, removal: FileDiff, is_wanted: IsWanted) -> str:
    """Take back what `removal` did to the wanted links. What it did to other entries stays."""
    hunks = [hunk for hunk in removal.hunks or () if any(map(is_wanted, _changed_links(hunk)))]
    if all(is_wanted(link) for hunk in hunks for link in _changed_links(hunk)):
        with suppress(Conflict):  # the index has been edited there since
            patched = apply_diff(replace(removal, hunks=tuple(hunks), twins=()).inverted(), Text(index))
            return patched.content if patched else index
    for hunk in hunks:
        index = _with_own_part(index, hunk, is_wanted)
    return index


def with_entry_from(index: str, removal: FileDiff, is_wanted: IsWanted) -> str:
    """Add the first wanted entry that `removal` took out of another list, unless the index has the link."""
    if any(map(is_wanted, links_in(index))):
        return index
    for hunk in removal.hunks or ():
        for prose in prose_at(outline_of_file("".join(hunk.removed)), range(len(hunk.removed))):
            text = prose.text_in(hunk.removed)
            for link, span in entries_in(prose.kind, text) if prose.item else ():
                if is_wanted(link):
                    return with_entry(index, one_line(text[span.start : span.end]))
    return index


def _changed_links(hunk: Hunk) -> list[Pointer]:
    """List the links that only one side of a hunk has."""
    old, new = (
        {link.target: link for link in links_in("".join(side))} for side in (hunk.removed, hunk.added)
    )
    return [link for target, link in (old | new).items() if target not in old or target not in new]


def _with_own_part(index: str, hunk: Hunk, is_wanted: IsWanted) -> str:
    """Put back only the wanted entries of a hunk, each beside the nearest neighbour that is left."""
    above, below = ([*filter(is_known_line, lines)] for lines in (hunk.above, hunk.below))
    lines = [*above, *hunk.removed, *below]
    source = "".join(lines)
    removed = range(len(above), len(above) + len(hunk.removed))
    for prose in prose_at(outline_of_file(source), removed):
        text = prose.text_in(lines)
        entries = entries_in(prose.kind, text)
        for entry in (entry for entry in entries if is_wanted(entry.link)):
            if len(entries) > 1:
                index = _on_shared_line(index, text, entries, entry)
                continue
            # The heading of a section that was left empty went with it.
            for parent in prose.parents:
                is_gone = parent.start in removed and lines[parent.start] not in split_lines(index)
                if parent.kind is Kind.SECTION and is_gone:
                    index = _in_old_place(index, source, range(parent.start, parent.body_start))
            index = _in_old_place(index, source, prose.item.lines if prose.item else prose.lines)
    return index


def _on_shared_line(index: str, old_line: str, entries: Sequence[Entry], entry: Entry) -> str:
    texts = [old_line[each.span.start : each.span.end] for each in entries]
    separator = old_line[entries[0].span.end : entries[1].span.start]
    place = entries.index(entry)
    for sibling in reversed(texts[:place]):
        if index.count(sibling) == 1:
            return index.replace(sibling, sibling + separator + texts[place])
    for sibling in texts[place + 1 :]:
        if index.count(sibling) == 1:
            return index.replace(sibling, texts[place] + separator + sibling)
    return with_entry(index, texts[place])


def _in_old_place(index: str, source: str, span: range) -> str:
    """Copy lines below the nearest line that was above them, or else above the nearest that was below."""
    old, new = bare_lines(source), bare_lines(index)
    indent = indent_of(old[span.start])
    shared = [number for number, line in enumerate(old) if line.strip() and new.count(line) == 1]
    above = max((number for number in shared if number < span.start), default=None)
    if above is None:
        position = next((new.index(old[number]) for number in shared if number >= span.stop), len(new))
    else:
        position = new.index(old[above]) + 1
        if old[above].startswith("#"):  # it is now the section's first entry, and is set off as that one was
            first_gone = next(number for number in range(above + 1, span.stop) if old[number].strip())
            source = "\n".join([*old[:first_gone], *old[span.start :]])
            span = range(first_gone, first_gone + len(span))
    # Its neighbour may have gained lines of its own, which must stay with it.
    while position < len(new) and new[position].strip() and indent_of(new[position]) > indent:
        position += 1
    return with_lines_at(source, span, index, position)
