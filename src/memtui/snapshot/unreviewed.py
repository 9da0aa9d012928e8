"""Find how the texts that govern agents differ from what a person has approved."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from memtui.layouts.document import Document
from memtui.layouts.tool_settings import changed_keys
from memtui.model.approvals import Approvals, Key, TextKind, key_of, kind_of, text_to_approve
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Approved, Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.snapshot.governed import as_approved, governed
from memtui.snapshot.regrouping import has_words, is_only_regrouped
from memtui.text.content import with_lf
from memtui.text.versions import is_only_new_versions

# Two entries are taken for the same one if their starts are at least this many percent alike.
_LEAST_SIMILARITY = 60
_COMPARED_LENGTH = 3000

Pair = tuple[Approved | None, Memory | None]
"""A text as it was approved and as it is. A side is None if the text was added or removed."""


def changes_between(approved: Iterable[Approved], current: Sequence[Memory]) -> list[Pair]:
    """Pair each changed text with its approved version.

    The versions are matched by id, or else by hash. An entry with a new title is matched by similarity.
    """
    approved_by_key = {old.key: old for old in approved}
    changed = []
    unchanged_keys, unchanged_ids = set(), set()
    for memory in current:
        key = key_of(memory)
        if key in approved_by_key:
            unchanged_keys.add(key)
            unchanged_ids.add((memory.path, memory.id))
        else:
            changed.append(memory)
    unmatched = {
        key: old
        for key, old in approved_by_key.items()
        if key not in unchanged_keys and (old.path, old.id) not in unchanged_ids
    }

    matches: list[Approved | None] = [None] * len(changed)
    for identify in (attrgetter("path", "id"), attrgetter("hash"), attrgetter("id")):
        keys = {identify(old): key for key, old in unmatched.items()}
        for position, memory in enumerate(changed):
            if not matches[position] and identify(memory) in keys:
                matches[position] = unmatched.pop(keys.pop(identify(memory)))
    for position, memory in enumerate(changed):
        if not matches[position] and memory.is_entry:
            similar = _most_similar_entry(memory, unmatched)
            if similar:
                matches[position] = unmatched.pop(similar)
    removed = [(old, None) for old in unmatched.values()]
    return [*zip(matches, changed, strict=True), *removed]


def _most_similar_entry(entry: Memory, candidates: dict[Key, Approved]) -> Key | None:
    texts = {
        key: (old.text or "")[:_COMPARED_LENGTH]
        for key, old in candidates.items()
        if old.path == entry.path and old.follows  # only an entry has `follows`
    }
    if not texts:
        return None
    from rapidfuzz import fuzz, process  # imported late, so that an agent's append starts faster

    start = entry.text[:_COMPARED_LENGTH]
    best = process.extractOne(start, texts, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY)
    if not best:
        return None
    _, _, key = best
    return key


def unreviewed(
    snapshot: Snapshot, approvals: Approvals, current: Sequence[Memory] | None = None
) -> list[Proposal]:
    """Return a proposal for each governed text that was added, edited or removed without approval."""
    if current is None:
        current = governed(snapshot)
    changes = changes_between(approvals.texts.values(), current)
    if not changes:
        return []
    # A file that is in only one of these two came or went as a whole.
    old_paths = {text.path for text in approvals.texts.values() if _is_part_of_file(text)}
    new_paths = {text.path for text in current if _is_part_of_file(text)}
    whole_files = old_paths ^ new_paths

    rows = []
    parts_by_path: dict[str, list[Proposal]] = {}
    for old, new in _real_changes(snapshot, approvals, _without_moves(changes, whole_files), current):
        change = _proposal_for(old, new, approvals)
        is_file_text = _is_part_of_file(change.latest) or kind_of(change.latest) is TextKind.FILE
        if change.path in whole_files and is_file_text:
            parts_by_path.setdefault(change.path, []).append(change)
        else:
            rows.append(change)
    return [*rows, *(_as_one_row(snapshot, parts) for parts in parts_by_path.values())]


def _is_part_of_file(text: Approved | Memory) -> bool:
    """Tell whether it is a section of a policy file, or the lines around those."""
    is_entry = text.is_entry if isinstance(text, Memory) else text.follows is not None
    return text.layer == Layer.POLICY and (is_entry or kind_of(text) is TextKind.REMAINDER)


def _without_moves(changes: Iterable[Pair], whole_files: set[str]) -> Iterator[Pair]:
    """Split a move into a removal and an addition, unless it is of a memory that can be moved back."""
    for old, new in changes:
        if not old or not new or old.path == new.path:
            yield old, new
        elif kind_of(old) or kind_of(new) or whole_files & {old.path, new.path}:
            yield old, None
            yield None, new
        else:
            yield old, new


def _real_changes(
    snapshot: Snapshot, approvals: Approvals, changes: Iterable[Pair], current: Sequence[Memory]
) -> Iterator[Pair]:
    """Leave out the differences that need no review."""
    changes = list(changes)
    regrouped = regrouped_files(snapshot, approvals, {old.path for old, _ in changes if old})
    governed_paths = {text.path for text in current}
    archived_lines: set[str] | None = None  # read only when needed
    for old, new in changes:
        if all(text.path in regrouped and kind_of(text) is not TextKind.LINK for text in (old, new) if text):
            continue
        if old and old.path not in governed_paths and not new and _is_only_unloaded(snapshot, old):
            continue
        if old and new and _has_only_new_versions(old, new):
            continue
        if removed_lines := _lines_only_removed(old, new):
            if archived_lines is None:
                archived_lines = _lines_in_decision_archives(snapshot)
            if removed_lines <= archived_lines:  # its own tool has moved them to its archive
                continue
        yield old, new


def _has_only_new_versions(old: Approved, new: Memory) -> bool:
    return kind_of(new) is TextKind.FILE and is_only_new_versions(new.path, old.text or "", new.text)


def _is_only_unloaded(snapshot: Snapshot, old: Approved) -> bool:
    """Tell whether the file is still there, but no reader gets it. What switched it off has its own row."""
    is_plain_file = kind_of(old) is TextKind.FILE
    if not is_plain_file and not (_is_part_of_file(old) and old.path not in snapshot.parsed_files):
        return False
    return snapshot.context.content(old.path) is not None


def regrouped_files(snapshot: Snapshot, approvals: Approvals, paths: Iterable[str]) -> set[str]:
    """Return those of these files that are as they were approved, whatever entries they had then."""
    regrouped = set()
    for path in paths:
        parsed_file = snapshot.parsed_files.get(path)
        is_read = path in snapshot.instructions() or (parsed_file and parsed_file.source)
        content = snapshot.context.content(path) if is_read else None
        approved = [text for text in approvals.texts.values() if text.path == path]
        if approved and content is not None and is_only_regrouped(approved, content):
            regrouped.add(path)
    return regrouped


def _proposal_for(old: Approved | None, new: Memory | None, approvals: Approvals) -> Proposal:
    latest = new or old
    assert latest
    text = latest.text or ""
    layers = [Layer(version.layer) for version in (old, new) if version]
    return Proposal(
        id=f"{ProposalKind.UNREVIEWED}:{latest.id}",
        kind=ProposalKind.UNREVIEWED,
        title=_title_of(old, new),
        layout=new.layout if new else "",
        path=latest.path,
        text=text,
        to=max(layers, key=lambda layer: layer.rank),
        subject=new,
        approved=old,
        evidence=approvals.refusals.get(latest.hash, ""),
    )


def _title_of(old: Approved | None, new: Memory | None) -> str:
    latest = new or old
    assert latest
    kind = kind_of(latest)
    if kind is TextKind.TOOL_SETTINGS:
        keys = changed_keys(old.text if old else "", new.text if new else "")
        return f"The {'setting' if len(keys) == 1 else 'settings'} {', '.join(keys)} in {latest.path}"
    if new:
        return new.title
    if kind:
        return text_to_approve(kind, latest.path, latest.text or "").title
    return Document(latest.path, latest.text or "").title


def _as_one_row(snapshot: Snapshot, parts: Sequence[Proposal]) -> Proposal:
    """Join the changes to a file that was added, removed or replaced as a whole."""
    first = parts[0]
    if len(parts) == 1:
        return first
    removed = [part.approved for part in parts if part.approved]
    whole = text_to_approve(TextKind.FILE, first.path, _joined_text(removed))
    approved = as_approved([whole])[0] if removed else None
    if approved and any(text.text is None for text in removed):
        approved = replace(approved, text=None)
    subject = None
    if any(part.subject for part in parts):
        content = snapshot.context.content(first.path) or ""
        subject = whole = text_to_approve(TextKind.FILE, first.path, content)
    return replace(
        first,
        id=f"{ProposalKind.UNREVIEWED}:{whole.id}",
        title=whole.title,
        layout="",
        text=whole.text,
        subject=subject,
        approved=approved,
        parts=tuple(parts),
    )


def _joined_text(parts: Sequence[Approved]) -> str:
    """Put a file together from its approved parts: its title and comments first, then its sections."""
    ordered = [part for part in parts if part.follows is None]
    waiting = [part for part in parts if part.follows is not None]
    while waiting:
        hashes = {part.hash for part in waiting}
        ordered.append(next((part for part in waiting if part.follows not in hashes), waiting[0]))
        waiting.remove(ordered[-1])
    return "\n".join(with_lf(part.text or "") for part in ordered)


def _lines_only_removed(old: Approved | None, new: Memory | None) -> set[str]:
    """Return the lines that a part of a file of decisions has lost. Return none if it also gained any."""
    if not old or not old.text or old.layer != Layer.DECISION:
        return set()
    is_part_of_file = old.follows or kind_of(old) is TextKind.REMAINDER
    if not is_part_of_file:
        return set()
    before = _lines(old.text)
    after = _lines(new.text) if new else set()
    if after - before:
        return set()
    return before - after


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if has_words(line)}


def _lines_in_decision_archives(snapshot: Snapshot) -> set[str]:
    paths = {
        memory.path
        for memory in snapshot.memories
        if memory.is_archived and memory.is_entry and memory.layer is Layer.DECISION
    }
    return {line for path in paths for line in _lines(snapshot.context.content(path) or "")}
