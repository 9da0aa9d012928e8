"""Decide whether a repeat is meant, and whether the copy can go without any reader missing anything."""

import posixpath
from collections.abc import Sequence

from memtui.layouts.native.memories import NAME as NATIVE
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.mirror_pairs import are_for_two_tools
from memtui.queries.reach.together import have_separate_readers
from memtui.queries.similarity.located import is_step
from memtui.queries.similarity.settings import settings_apart
from memtui.text.blocks.tree import CODE_KINDS, Kind, blocks_around, walk
from memtui.text.links import links_in, resolve_link
from memtui.text.outline import Outline, outline_of_file
from memtui.text.passages import Passage, passages_of, words_of
from memtui.text.read_pointers import has_pointer, points_to
from memtui.text.terms import numbers_of, stems_of


def is_repeated_on_purpose(check: CheckContext, first: Memory, second: Memory) -> bool:
    """Tell whether both may say the same, or another rule reports it."""
    is_merge_leftover = first.path == second.path and first.text == second.text
    is_never_loaded = any(memory.is_entry and memory.load is Load.NEVER for memory in (first, second))
    are_in_two_series = bool(first.numbered_in) and second.numbered_in not in ("", first.numbered_in)
    return (
        is_merge_leftover
        or is_never_loaded
        or are_in_two_series
        or (has_pointer(first.text) and has_pointer(second.text))
        or _was_copied_from(first, second)
        or _was_copied_from(second, first)
        or Status.SUPERSEDED in (first.status, second.status)
        or (first.is_essential and second.is_essential)
        or are_for_two_tools(check.snapshot, first.path, second.path)
        or have_separate_readers(check.snapshot, first, second)
    )


def _was_copied_from(memory: Memory, source: Memory) -> bool:
    is_short_form = not source.is_entry and points_to(memory.text, source.path)
    return is_short_form or (source.is_fixed_in_place and f"file:{source.path}" in memory.sources)


def can_drop_blocks(
    check: CheckContext, original: Memory, kept: Sequence[Passage], copy: Memory, repeated: Sequence[Passage]
) -> bool:
    """Tell whether every reader keeps the very same text, in the same setting, if the repeated blocks go."""
    if copy.is_fixed_in_place and copy.layer is not Layer.POLICY:  # a record is not edited afterwards
        return False
    if [_exact_text(passage) for passage in kept] != [_exact_text(passage) for passage in repeated]:
        return False
    if not _have_same_subject(kept[0], repeated[0]) or not _are_whole_blocks(check, copy, repeated):
        return False
    if original is copy:
        return not _is_cut(check, original)
    has_links = any(any(links_in(passage.text)) for passage in repeated)
    if has_links and posixpath.dirname(original.path) != posixpath.dirname(copy.path):
        return False
    if original.layer.rank < copy.layer.rank or copy.boundary_doubt:
        return False
    return _lasts_as_long(original, copy) and _reaches_same_readers(check, original, copy)


def _exact_text(passage: Passage) -> str:
    if passage.kind in CODE_KINDS:
        return passage.text
    return " ".join(sentence.text for sentence in passage.sentences).replace("**", "")


def _have_same_subject(first: Passage, second: Passage) -> bool:
    first_setting, second_setting = settings_apart(first, second)
    first_numbers, second_numbers = (numbers_of(" ".join(each.headings)) for each in (first, second))
    return first_setting.subjects == second_setting.subjects and first_numbers == second_numbers


def _are_whole_blocks(check: CheckContext, memory: Memory, passages: Sequence[Passage]) -> bool:
    """Tell whether they can go without leaving a hole: in numbered steps, or above text that they lead."""
    outline = outline_of_file(check.context.content(memory.path) or "")
    start, end = passages[0].start, passages[-1].end
    if is_step(passages[0].text) or any(passage.is_generated for passage in passages):
        return False
    if not memory.is_entry and len(passages) == len(passages_of(memory.text)):
        return False
    starting_inside = [block for block in walk(outline.blocks) if start <= block.start < end]
    is_followed = any("".join(outline.lines[end : block.end]).strip("-\r\n ") for block in starting_inside)
    return not is_followed and passages[0].kind is not Kind.ENTRY


def can_replace(check: CheckContext, original: Memory, copy: Memory) -> bool:
    """Tell whether the original says all that the copy says, to the same readers, and for as long."""
    if copy.is_fixed_in_place or copy.boundary_doubt or original.layer.rank < copy.layer.rank:
        return False
    return (
        _lasts_as_long(original, copy)
        and _says_all(original, copy)
        and _covers_title(original, copy)
        and has_same_setting(check, original, copy)
        and _reaches_same_readers(check, original, copy)
    )


def _lasts_as_long(original: Memory, copy: Memory) -> bool:
    if original.status is not Status.ACTIVE or original.doubted:
        return False
    if (copy.pinned and not original.pinned) or copy.enforced_by not in ("", original.enforced_by):
        return False
    if original.expires:
        return copy.expires is not None and copy.expires <= original.expires
    return True


def _covers_title(original: Memory, copy: Memory) -> bool:
    """A title can say when the text applies, as "Staging" does. So it must add no word of its own."""
    if words_of(copy.title) == words_of(original.title):
        return True
    if copy.layer is Layer.POLICY:
        return False
    known = f"{original.title}\n{original.body}"
    return stems_of(copy.title) <= stems_of(known) and numbers_of(copy.title) <= numbers_of(known)


def _says_all(original: Memory, copy: Memory) -> bool:
    """Tell whether each sentence of the copy is in the original, in the same order and setting."""
    unread = iter(_sentences_of(original))  # `in` uses it up, so the order has to match
    has_sentences = all(sentence in unread for sentence in _sentences_of(copy))
    return has_sentences and _linked_paths(copy) <= _linked_paths(original)


def _sentences_of(memory: Memory) -> list[tuple[str, ...]]:
    """Return each sentence below the title, after the headings and the lead-in that it stands under.

    Its case and its marks count, since `-d` is not `-D`. Only bold marks and wrapping do not.
    """
    title = Outline(memory.body).title_heading()
    sentences = []
    for passage in passages_of(memory.body):
        headings = passage.headings
        if title and passage.start == title.index:
            continue
        if title and headings[:1] == (title.title,):
            headings = headings[1:]
        setting = [words_of(text) for text in (*headings, passage.lead_in)]
        sentences += [(*setting, sentence.text.replace("**", "")) for sentence in passage.sentences]
    return sentences


def _linked_paths(memory: Memory) -> set[str]:
    return {resolve_link(link.target, memory.path) for link in links_in(memory.body) if not link.is_wiki}


def has_same_setting(check: CheckContext, original: Memory, copy: Memory) -> bool:
    """Tell whether they stand under the same headings. A dated entry means the same wherever it stands."""
    if copy.created and copy.created == original.created:
        return True
    return _headings_above(check, original) == _headings_above(check, copy)


def _headings_above(check: CheckContext, memory: Memory) -> list[str]:
    """Return the titles of the sections around an entry, except the title of its file."""
    source = check.snapshot.parsed_files[memory.path].source
    if not memory.is_entry or not source:
        return []
    outline = outline_of_file(source.content)
    title = outline.title_heading()
    own_lines = {memory.line - 1, title.index if title and title.level == 1 else None}
    around = blocks_around(outline.blocks, memory.line - 1, memory.line)
    return [block.title for block in around if block.kind is Kind.SECTION and block.start not in own_lines]


def _reaches_same_readers(check: CheckContext, original: Memory, copy: Memory) -> bool:
    """Tell whether each reader of the copy gets the original too, at start or for the same files."""
    if original.layout != copy.layout or set(original.topics) != set(copy.topics):
        return False
    if not check.readers.get(copy.ref, set()) <= check.readers.get(original.ref, set()):
        return False
    if _is_cut(check, original) or (copy.load is Load.ALWAYS and original.load is not Load.ALWAYS):
        return False
    if original.path == copy.path:
        return True
    is_in_same_folder = posixpath.dirname(original.path) == posixpath.dirname(copy.path)
    private = check.context.private_files([original.path, copy.path])
    if original.layout == NATIVE:
        if original.path in private and copy.path not in private:
            return False
        if copy.layer is Layer.SCRATCH:  # no index lists it
            return True
        return original.load is not Load.NEVER and original.workstream in ("", copy.workstream)
    # A private file may serve other projects, and a shared one serves other people.
    if private and (len(private) == 1 or not is_in_same_folder):
        return False
    if copy.ref in check.readers:
        return True
    if copy.layer is Layer.POLICY:  # a skill, or the rules of one folder, loads by its own name or place
        return is_in_same_folder and bool(copy.topics)
    return is_in_same_folder and (original.path in check.hooks or copy.path not in check.hooks)


def _is_cut(check: CheckContext, memory: Memory) -> bool:
    """Tell whether some tool stops reading its file before the memory ends."""
    end = memory.line + memory.text.count("\n")
    return any(
        line <= end for profile in check.snapshot.profiles for line in profile.lost_lines.get(memory.path, ())
    )


def are_in_separate_documents(first: Memory, second: Memory) -> bool:
    """Tell whether they are in two files, and one is read by itself, on demand.

    Such documents often share a template, or repeat a passage so that each is complete.
    """
    if first.path == second.path:
        return False
    return any(memory.layer is not Layer.POLICY and not memory.loads_at_start for memory in (first, second))
