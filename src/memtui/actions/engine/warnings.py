"""Warnings about a memory's text and about the files that change. They inform, and never block."""

from collections.abc import Iterator, Sequence

from memtui.actions.engine.gates import warning
from memtui.actions.engine.staging import Staging
from memtui.model.audit import AuditEntry
from memtui.model.audit_names import REJECT
from memtui.model.change import Check
from memtui.model.layer import LADDER, Layer, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.content_checks import find_hidden_text, find_loosening
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.reach.routes import reach_of
from memtui.queries.similarity.duplicates import nearest_duplicate
from memtui.queries.similarity.located import first_sentence_of, statements_in
from memtui.queries.similarity.rules_in_force import rules_in_force
from memtui.queries.similarity.scores import most_alike
from memtui.snapshot.profiles import NATIVE
from memtui.text.content import first_undecodable
from memtui.text.display import counted, quoted
from memtui.text.frontmatter import read_header

_ABOVE_SCRATCH = frozenset(LADDER[1:])


def about_text(snapshot: Snapshot, memory: Memory, replacing: Sequence[Memory] = ()) -> Iterator[Check]:
    """Warn of what a reviewer could miss in a text that is about to guide agents."""
    yield from about_hidden_text(memory)
    bad_line = first_undecodable(memory.text)
    if bad_line:
        yield warning("encoding", f"line {memory.line + bad_line - 1} holds a byte that is not UTF-8")
    yield from about_loose_wording(memory)
    if memory.doubted:
        failures = counted(memory.failures, "time")
        yield warning("doubted", f"it has failed {failures}; confirm it if it is still true")
    yield from _about_conflict(snapshot, memory, _refs(memory, replacing))


def about_hidden_text(memory: Memory) -> Iterator[Check]:
    hidden = find_hidden_text(memory.text)
    if hidden:
        yield warning("hidden-text", f"line {memory.line + hidden.line} holds {hidden.what}")


def about_loose_wording(memory: Memory) -> Iterator[Check]:
    loosening = find_loosening(memory.text)
    if loosening:
        yield warning("loosens", f'line {memory.line + loosening.line} says "{loosening.what}"')


def _refs(memory: Memory, replacing: Sequence[Memory]) -> set[str]:
    return {memory.ref, *(old.ref for old in replacing)}


def _about_conflict(snapshot: Snapshot, memory: Memory, ignored_refs: set[str]) -> Iterator[Check]:
    """Warn of the first policy or decision that says the opposite."""
    rules = rules_in_force(snapshot)
    for claim in statements_in(memory):
        for rule, _ in rules.clashes(claim):
            if rule.memory.ref not in ignored_refs:
                place = f"{rule.memory.path}:{rule.line}"
                text = quoted(rule.statement.text, 90)
                yield warning("conflict", f"{place} is {rule.memory.layer}, and says {text}")
                return


def about_likeness(snapshot: Snapshot, memory: Memory, replacing: Sequence[Memory] = ()) -> Iterator[Check]:
    """Warn of a text like one that is in use, was superseded or was rejected. It reads every memory."""
    ignored_refs = _refs(memory, replacing)
    others = [other for other in snapshot.memories if other.ref not in ignored_refs]
    yield from _about_duplicate(snapshot, memory, others, ignored_refs)
    yield from _about_superseded(snapshot, memory, others, ignored_refs)
    yield from _about_rejected(snapshot, memory)


def _about_duplicate(
    snapshot: Snapshot, memory: Memory, others: Sequence[Memory], ignored_refs: set[str]
) -> Iterator[Check]:
    active = (other for other in others if other.status is Status.ACTIVE)
    match = nearest_duplicate(memory, [other for other in active if other.layer in _ABOVE_SCRATCH])
    if match:
        other, percent = match
        yield warning("duplicate", f"{percent}% like {quoted(other.title, 60)} ({other.path}:{other.line})")
        return
    for rule in rules_in_force(snapshot).repeat_of(first_sentence_of(memory)):
        if rule.memory.ref not in ignored_refs:
            text = quoted(rule.statement.text, 90)
            yield warning("duplicate", f"{rule.memory.path}:{rule.line} already says it: {text}")
            return


def _about_superseded(
    snapshot: Snapshot, memory: Memory, others: Sequence[Memory], ignored_refs: set[str]
) -> Iterator[Check]:
    match = nearest_duplicate(memory, [other for other in others if other.status is Status.SUPERSEDED])
    if not match:
        return
    other, percent = match
    successors = lineage_of(snapshot).latest(other)
    if any(successor.ref in ignored_refs for successor in successors):
        return
    message = f"{percent}% like {quoted(other.title, 60)}, which was superseded"
    if successors:
        message += f" by {quoted(successors[0].title, 60)}"
    yield warning("superseded", message)


def _about_rejected(snapshot: Snapshot, memory: Memory) -> Iterator[Check]:
    rejections = list(_rejected_bodies(snapshot))
    match = most_alike(memory.body, [body for _, body in rejections])
    if not match:
        return
    position, percent = match
    entry, _ = rejections[position]
    message = f"{percent}% like a proposal that {entry.actor_name} rejected on {entry.time:%Y-%m-%d}"
    if entry.reason:
        message += f": {entry.reason}"
    yield warning("rejected", message)


def _rejected_bodies(snapshot: Snapshot) -> Iterator[tuple[AuditEntry, str]]:
    """Yield each rejected text, without its header, with the entry that rejected it. The newest is first."""
    log = snapshot.context.audit
    for entry in reversed(log.in_effect):
        if entry.action != REJECT:
            continue
        for subject in entry.subjects:
            text = log.text_of(subject.text_sha256)
            if text:
                yield entry, text[read_header(text).body_start :]


def about_unread_policies(staging: Staging, after: Snapshot) -> Iterator[Check]:
    """Warn of a policy that moves to a file which no agent would get."""
    arrivals = [new for _, new in staging.staged.moves if new.layer is Layer.POLICY and not new.is_archived]
    for path in dict.fromkeys(new.path for new in arrivals):
        reach = reach_of(after)
        layout = staging.layout_for(path)
        if layout and layout.is_fallback and layout.name == NATIVE:
            yield warning("unread", f"no agent reads {path} until you run `memtui init`", cause=NATIVE)
        elif not any(any(reach.sources_of(routes, path)) for routes in reach.routes.values()):
            yield warning("unread", f"no agent would load {path}; choose another place")
