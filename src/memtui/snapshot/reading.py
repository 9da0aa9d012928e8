"""Read a store through its layouts, and make a Snapshot of it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from memtui.frozen import frozen
from memtui.layouts.file_reader import FileReader, reader_of
from memtui.layouts.inbox.reader import InboxReader
from memtui.layouts.overlay import Overlay
from memtui.layouts.protocol import Layout
from memtui.layouts.registry import detect_layouts, layout_named, possible_layouts
from memtui.layouts.tool_definitions import missing_tools
from memtui.model.finding import Finding
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal
from memtui.model.snapshot import CacheKey, ParsedFile, Snapshot, StoreContext
from memtui.snapshot.blocks import marked_blocks
from memtui.snapshot.derived_state import with_derived_state
from memtui.snapshot.governed import governed
from memtui.snapshot.instructions import are_only_notes, find_instructions
from memtui.snapshot.parsing import Progress, parse_all, parse_changed, unreadable
from memtui.snapshot.profiles import NATIVE, heaviest_first, profiles_of
from memtui.snapshot.proposal_subjects import names_in, with_subjects
from memtui.snapshot.start_hook import hooks_of, with_start_hooks
from memtui.text.content import Text

Recall = Callable[[object], Mapping[str, ParsedFile]]
"""Given a cache key, it returns the files that an earlier run parsed under the same key."""


def with_external_files(context: StoreContext) -> StoreContext:
    """Return the context with the memory that is not in the work tree, placed where its layout looks."""
    files = context.files
    private_paths: set[str] = set()
    personal_globs: list[str] = []
    for layout in possible_layouts(context):
        personal_globs += layout.personal_globs
        if external := layout.read_external_files(context):
            files = Overlay(files, external)
            if external.is_private:
                private_paths.update(external.paths)
    return replace(
        context, files=files, external_files=frozenset(private_paths), personal_globs=tuple(personal_globs)
    )


def read_store(
    context: StoreContext,
    previous: Snapshot | None = None,
    progress: Progress | None = None,
    only: Collection[str] | None = None,
    recall: Recall | None = None,
    changed: Collection[str] | None = None,
) -> Snapshot:
    """Read the store, and reuse what `previous` or `recall` has of the files that are unchanged.

    With `only`, read just those paths, and leave out the proposals, profiles and findings.
    With `changed`, take every other file from `previous` without looking at it.
    """
    reading = read_files(context, previous, progress, only, recall, changed)
    return reading.completed() if only is None else reading.snapshot


@frozen
class Reading:
    """A store whose files are parsed. Its Snapshot has no proposals, profiles or findings yet."""

    snapshot: Snapshot
    layouts: Sequence[Layout]
    files_with_more: Sequence[ParsedFile]
    """The files that hold more than memories."""

    def completed(self) -> Snapshot:
        """Add the profiles, the findings and all the proposals."""
        snapshot = self.as_written()
        return replace(snapshot, find_proposals=cache(partial(_with_derived_proposals, snapshot)))

    def as_written(self) -> Snapshot:
        """Like `completed`, with only the proposals that are files: no suggestions or unreviewed changes."""
        return _completed(self.snapshot, self.layouts, self.files_with_more)


def read_files(
    context: StoreContext,
    previous: Snapshot | None = None,
    progress: Progress | None = None,
    only: Collection[str] | None = None,
    recall: Recall | None = None,
    changed: Collection[str] | None = None,
) -> Reading:
    """Do the first half of `read_store`, for a caller that may not need the rest."""
    layouts = detect_layouts(context)
    readers = [*layouts, InboxReader(context)]
    cache_key = _cache_key(context, layouts)
    if previous and previous.cache_key != cache_key:
        reusable = _unaffected_files(previous, cache_key, readers)
        parsed_files, links = parse_all(readers, context.files, reusable, only, progress)
        previous = None
    elif previous and changed is not None:
        parsed_files = parse_changed(readers, previous, changed)
        links = previous.links
    else:
        earlier: Mapping[str, ParsedFile] = {}
        if previous:
            earlier = previous.parsed_files
        elif recall:
            earlier = recall(cache_key)
        parsed_files, links = parse_all(readers, context.files, earlier, only, progress)
    for layout in layouts:
        layout.add_titles(parsed_files)

    # Most files hold only memories. Setting the others apart saves several passes over a large store.
    with_more = [
        file
        for file in parsed_files.values()
        if file.uses or file.work_items or file.findings or file.proposals
    ]
    memories = with_derived_state(
        [memory for file in parsed_files.values() for memory in file.memories],
        (use for file in with_more for use in file.uses),
        context,
        {layout.name for layout in layouts if layout.archiver.stores_dates},
    )
    snapshot = Snapshot(
        context=context,
        cache_key=cache_key,
        layout_names=frozenset(layout.name for layout in layouts),
        parsed_files=parsed_files,
        memories=memories,
        find_proposals=tuple,
        profiles=(),
        findings=(),
        work_items=tuple(work_item for file in with_more for work_item in file.work_items),
        links=links if only is None else frozenset(),
    )
    if previous and changed is not None and are_only_notes(changed, previous, snapshot):
        instructions = previous.instructions
    else:
        instructions = cache(partial(find_instructions, snapshot))
    return Reading(replace(snapshot, instructions=instructions), layouts, with_more)


def _cache_key(context: StoreContext, layouts: Sequence[Layout]) -> CacheKey:
    """Return everything that parsing a file depends on, apart from the file itself."""
    config = context.config
    settings = (config.folder, config.globs, config.home_files, config.lifecycle.scratch_days)
    return settings, context.today, [(layout.name, layout.cache_key) for layout in layouts]


def _unaffected_files(
    previous: Snapshot, cache_key: CacheKey, readers: Sequence[FileReader]
) -> dict[str, ParsedFile]:
    """Return the parsed files that are still valid under a new key, since their layout's key is the same."""
    *old_settings, old_layouts = previous.cache_key
    *settings, layouts = cache_key
    if settings != old_settings:
        return {}
    unchanged = {name for name, key in layouts if (name, key) in old_layouts}
    files = {}
    for path, file in previous.parsed_files.items():
        if file.memories and file.memories[0].layout in unchanged:
            reader = reader_of(readers, path)
            if isinstance(reader, Layout) and reader.name == file.memories[0].layout:
                files[path] = file
    return files


def _completed(snapshot: Snapshot, layouts: Sequence[Layout], files: Sequence[ParsedFile]) -> Snapshot:
    """Add what needs the whole store: the profiles, the findings and the written proposals."""
    context, memories = snapshot.context, snapshot.memories
    profiles = []
    for layout in layouts:
        profiles += profiles_of(layout, memories, snapshot.work_items)
    profiles = heaviest_first(with_start_hooks(snapshot, profiles, profiles))

    findings = [*context.findings, *context.audit.unreadable, *missing_tools(context)]
    for layout in layouts:
        findings += layout.findings()
    findings += [unreadable(path, why) for path, why in context.files.skipped().items()]
    findings += [finding for file in files for finding in file.findings]
    findings += _duplicate_ids(memories)

    written = [proposal for file in files for proposal in file.proposals]
    names = [*names_in(written), *(use.memory for file in files for use in file.uses)]
    snapshot = replace(snapshot, marked_blocks=marked_blocks(snapshot, names))
    memories += snapshot.marked_blocks
    proposals = with_subjects(written, memories)
    return replace(
        snapshot, find_proposals=lambda: tuple(proposals), profiles=tuple(profiles), findings=tuple(findings)
    )


def _with_derived_proposals(snapshot: Snapshot) -> tuple[Proposal, ...]:
    """Return the snapshot's proposals, with the suggestions and the unreviewed changes."""
    # Late: what an agent runs has no use for them.
    from memtui.snapshot.suggestions import opened_lessons, suggestions
    from memtui.snapshot.unreviewed import changes_between, unreviewed

    context = snapshot.context
    memories = snapshot.memories + snapshot.marked_blocks
    proposals = list(snapshot.proposals)
    already_proposed = {proposal.subject.ref for proposal in proposals if proposal.subject}
    proposals += suggestions(memories, already_proposed, context)
    proposals += list(opened_lessons(memories, proposals, context))

    if not context.watch.is_watching:
        return tuple(proposals)
    whole = replace(snapshot, find_proposals=lambda: tuple(proposals))
    current = governed(whole)
    if not changes_between(context.watch.texts.values(), current):  # so the approved texts are not needed
        return tuple(proposals)
    return (*unreviewed(whole, context.approvals, current), *proposals)


def read_profiles(context: StoreContext, layout_name: str) -> list[Profile]:
    """Return one layout's profiles, and read no more files than they need."""
    layout = layout_named(context, layout_name)
    if not layout:
        return []
    paths = list(layout.paths()) if layout.profiles_need_memories else []
    if layout.name == NATIVE:
        paths += InboxReader(context).paths()
    part = read_store(context, only=paths)
    profiles = profiles_of(layout, part.memories, part.work_items)
    if any(hooks_of(context, profile) for profile in profiles):
        return with_start_hooks(part, profiles, read_profiles(context, NATIVE))
    return profiles


def read_named(context: StoreContext, names: Collection[str]) -> Snapshot | None:
    """Read just what has these ids or paths. Return None if one is not in its likely place."""
    paths = set(names)
    if names:
        for reader in (*detect_layouts(context), InboxReader(context)):
            paths.update(path for name in names for path in reader.likely_paths(name))
    part = read_store(context, only=[path for path in sorted(paths) if ".." not in path.split("/")])
    names_read = [name for memory in part.memories for name in {memory.id, memory.ref}]
    names_read += [work_item.id for work_item in part.work_items]
    if all(names_read.count(name) == 1 for name in names):
        return part
    return None


def read_text(readers: Sequence[FileReader], path: str, text: Text | None) -> ParsedFile:
    """Return what a file would hold if it had this text, such as an older one from git."""
    reader = reader_of(readers, path)
    if reader and text:
        return reader.read(path, text)
    return ParsedFile(None)


def _duplicate_ids(memories: Sequence[Memory]) -> Iterator[Finding]:
    if len({memory.id for memory in memories}) == len(memories):
        return
    first_by_id: dict[str, Memory] = {}
    for memory in memories:
        if memory.status.is_retired:
            continue
        first = first_by_id.setdefault(memory.id, memory)
        if first is not memory:
            message = f"the id {memory.id} is also that of {first.path}; give one of them another `id`"
            yield Finding("duplicate-id", memory.path, 1, message)
