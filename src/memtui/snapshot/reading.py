"""Read a store through its layouts, and make a Snapshot of it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

from memtui.layouts.overlay import Overlay
from memtui.layouts.protocol import Layout
from memtui.layouts.registry import LAYOUTS, detect_layouts
from memtui.layouts.tool_definitions import missing_tools
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import AUDIT, CODEOWNERS, CONFIG_PATH
from memtui.model.ports import Files, Unreadable
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import ParsedFile, Snapshot, StoreContext
from memtui.snapshot.derived_state import with_derived_state
from memtui.snapshot.file_checks import doubled_entries, file_findings, is_binary
from memtui.snapshot.suggestions import suggestions
from memtui.snapshot.unreviewed import unreviewed
from memtui.text.content import Text

Progress = Callable[[int, int], None]
Recall = Callable[[object], Mapping[str, ParsedFile]]
"""What an earlier run found, in this context."""


def with_external_files(context: StoreContext) -> StoreContext:
    """Some memory is not in the work tree. It is laid over the files, where its layout would look."""
    layers = [layer for kind in LAYOUTS if (layer := kind.read_external_files(context))]
    return replace(
        context,
        files=reduce(lambda files, layer: Overlay(files, layer), layers, context.files),
        external_files=frozenset(path for layer in layers if layer.is_external for path in layer.paths),
        personal_globs=tuple(glob for kind in LAYOUTS for glob in kind.personal_globs),
    )


def read_store(
    context: StoreContext,
    previous: Snapshot | None = None,
    progress: Progress | None = None,
    only: Collection[str] | None = None,
    recall: Recall | None = None,
    changed: Collection[str] | None = None,
) -> Snapshot:
    """`only` limits it to those paths. With `changed`, no other file of `previous` is looked at again."""
    layouts, config = detect_layouts(context), context.config
    reading_config = (config.folder, config.globs, config.home_files, config.lifecycle.scratch_days)
    cache_key = (reading_config, context.today, [(layout.name, layout.cache_key) for layout in layouts])
    if previous and previous.cache_key != cache_key:
        previous = None
    if previous and changed is not None:
        parsed_files, links = _read_changed(layouts, previous, {*changed, *previous.links}), previous.links
    else:
        known = previous.parsed_files if previous else recall(cache_key) if recall else {}
        parsed_files, links = _read_all(layouts, context.files, known, only, progress)
    rare = [r for r in parsed_files.values() if r.uses or r.work_items or r.findings or r.proposals]
    memories = with_derived_state(
        [memory for parsed_file in parsed_files.values() for memory in parsed_file.memories],
        (use for parsed_file in rare for use in parsed_file.uses),
        context,
        {layout.name for layout in layouts if layout.archiver.stores_dates},
    )
    work_items = tuple(work_item for parsed_file in rare for work_item in parsed_file.work_items)
    if only is not None:
        return Snapshot(context, cache_key, parsed_files, memories, (), (), (), work_items)
    profiles = [
        profile
        for layout in layouts
        for profile in layout.profiles(
            [m for m in memories if m.layout == layout.name] if layout.weighs_memories else (), work_items
        )
    ]
    findings = [*context.findings, *context.audit.unreadable, *missing_tools(context)]
    findings += [finding for layout in layouts for finding in layout.findings()]
    findings += [
        Finding("unreadable", path, 1, why, Severity.ERROR) for path, why in context.files.skipped().items()
    ]
    findings += [finding for parsed_file in rare for finding in parsed_file.findings]
    written = list(_proposals(rare, memories))
    proposed = {proposal.subject.ref for proposal in written if proposal.subject}
    snapshot = Snapshot(
        context,
        cache_key,
        parsed_files,
        memories,
        (*written, *suggestions(memories, proposed, context)),
        tuple(sorted(profiles, key=lambda profile: -profile.tokens)),
        (*findings, *_duplicate_ids(memories)),
        work_items,
        links,
    )
    if not context.approvals.is_watching:
        return snapshot
    return replace(snapshot, proposals=(*unreviewed(snapshot, context.approvals), *snapshot.proposals))


def _read_all(
    layouts: Sequence[Layout],
    files: Files,
    known: Mapping[str, ParsedFile],
    only: Collection[str] | None,
    progress: Progress | None,
) -> tuple[dict[str, ParsedFile], frozenset[str]]:
    claimed: dict[str, Layout] = {}
    for layout in layouts:
        for path in filter(layout.claims, layout.paths() if only is None else only):
            claimed.setdefault(path, layout)
    links = {path: real for path in claimed if (real := files.real(path)) != path}
    names: dict[str, str] = {}
    for (
        path,
        real,
    ) in links.items():  # a file that links lead to is one memory, under its own name if it can be
        if real in claimed or names.setdefault(real, path) != path:
            del claimed[path]
    parsed_files = {}
    for done, (path, layout) in enumerate(claimed.items(), 1):
        parsed_files[path] = read_path(layout, path, known.get(path))
        if progress:
            progress(done, len(claimed))
    return parsed_files, frozenset(names.values())


def _read_changed(
    layouts: Sequence[Layout], previous: Snapshot, changed: Collection[str]
) -> dict[str, ParsedFile]:
    """In the order of a whole reading."""
    fresh = {path: next((layout for layout in layouts if layout.claims(path)), None) for path in changed}
    known = {
        **previous.parsed_files,
        **{path: read_path(one, path, previous.parsed_files.get(path)) for path, one in fresh.items() if one},
    }
    return {path: known[path] for layout in layouts for path in layout.paths() if path in known}


def read_profiles(context: StoreContext, name: str) -> Iterable[Profile]:
    """Those of one layout, with no more reading than they need."""
    for layout in detect_layouts(context):
        if layout.name == name:
            read_partial = read_store(context, only=list(layout.paths()) if layout.weighs_memories else ())
            return layout.profiles(
                [m for m in read_partial.memories if m.layout == name], read_partial.work_items
            )
    return ()


def read_named(context: StoreContext, names: Collection[str]) -> Snapshot:
    """Just the memories with these ids or paths. The store is scanned only if one is elsewhere."""
    layouts = detect_layouts(context) if names else []
    paths = {*names, *(path for layout in layouts for name in names for path in layout.likely_paths(name))}
    read_partial = read_store(context, only=[path for path in sorted(paths) if ".." not in path.split("/")])
    found = [name for memory in read_partial.memories for name in {memory.id, memory.ref}]
    found += [work_item.id for work_item in read_partial.work_items]
    return read_partial if all(found.count(name) == 1 for name in names) else read_store(context)


def read_text(layouts: Sequence[Layout], path: str, text: Text | None) -> ParsedFile:
    """What a file would hold if it had this text: one from git, say."""
    layout = next((layout for layout in layouts if layout.claims(path)), None)
    return layout.read(path, text) if layout and text else ParsedFile(None)


def is_protected(layouts: Sequence[Layout], path: str, layers: Collection[Layer] = (Layer.POLICY,)) -> bool:
    """Whether a text in that file would be in those layers; or it is one of memtui's own records."""
    held = read_text(layouts, path, Text("### 2000-01-01: A title\n\nA text.\n")).memories
    is_record = path in (CONFIG_PATH, *CODEOWNERS) or path.startswith(AUDIT + "/")
    return is_record or any(memory.layer in layers and not memory.is_archived for memory in held)


def read_path(
    layout: Layout,
    path: str,
    known: ParsedFile | None = None,
) -> ParsedFile:
    try:
        text = layout.context.files.read(path)
    except Unreadable as error:
        return ParsedFile(None, findings=(Finding("unreadable", path, 1, str(error), Severity.ERROR),))
    if text is None:
        return ParsedFile(None)
    if known and known.source is text:
        return known
    if is_binary(text.content):
        finding = Finding(
            "unreadable", path, 1, "this is not a text file; move it out of the store", Severity.ERROR
        )
        return ParsedFile(text, proposals=layout.read(path, Text("\0")).proposals, findings=(finding,))
    try:
        parsed_file = layout.read(path, text)
    except MemoryError:
        message = "it has more entries than there is memory for; split it"
        return ParsedFile(None, findings=(Finding("unreadable", path, 1, message, Severity.ERROR),))
    found = [
        *file_findings(path, text.content, layout.is_generated(path)),
        *doubled_entries(parsed_file.memories),
    ]
    return replace(parsed_file, findings=(*parsed_file.findings, *found)) if found else parsed_file


def _proposals(parsed_files: Sequence[ParsedFile], memories: Sequence[Memory]) -> Iterator[Proposal]:
    named: dict[str, list[Memory]] = {}
    wanted = {proposal.subject_name for parsed_file in parsed_files for proposal in parsed_file.proposals}
    for memory in (
        [memory for memory in memories if memory.id in wanted or memory.path in wanted] if wanted else ()
    ):
        for name in {memory.id, memory.ref}:
            named.setdefault(name, []).append(memory)
    for parsed_file in parsed_files:
        for proposal in parsed_file.proposals:
            is_unlinked = proposal.kind is ProposalKind.MOVE and proposal.subject_name
            yield _with_subject(proposal, named.get(proposal.subject_name, [])) if is_unlinked else proposal


def _with_subject(proposal: Proposal, candidates: Sequence[Memory]) -> Proposal:
    if len(candidates) > 1:
        candidates = [m for m in candidates if not m.is_archived] or candidates
        candidates = [m for m in candidates if m.hash == proposal.subject_sha256] or candidates
    if len(candidates) == 1:
        return replace(
            proposal,
            subject=candidates[0],
            title=candidates[0].title,
            to=candidates[0].layer if proposal.new_text else proposal.to,
        )
    problem = "several memories have the id" if candidates else "no memory has the id"
    fault = f"{proposal.path}:1: {problem} {proposal.subject_name}; set `subject` to a path, or reject it"
    return replace(proposal, error=proposal.error or fault)


def _duplicate_ids(memories: Sequence[Memory]) -> Iterator[Finding]:
    first: dict[str, Memory] = {}
    for memory in memories if len({memory.id for memory in memories}) < len(memories) else ():
        if not memory.status.is_retired and (other := first.setdefault(memory.id, memory)) is not memory:
            message = f"the id {memory.id} is also that of {other.path}; give one of them another `id`"
            yield Finding("duplicate-id", memory.path, 1, message)
