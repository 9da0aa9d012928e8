"""Undo and redo: a new Change that inverts the edits of an audit entry."""

from collections import Counter
from dataclasses import dataclass, replace

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Conflict, Refused
from memtui.model.audit import AuditEntry
from memtui.model.change import Check, Subject, Verdict
from memtui.model.inbox import ACK
from memtui.model.layer import LADDER
from memtui.model.machine import is_outside
from memtui.model.paths import LOCAL
from memtui.queries.lookup import find_entry
from memtui.text.content import text_sha256
from memtui.text.diff import FileDiff, bare
from memtui.text.patch.apply import patch


@dataclass(frozen=True)
class Undo(Intent):
    entry: str = ""
    """Empty for the person's own latest change. To undo an undo is to redo."""
    reason: str = ""

    def _target(self, staging: Staging) -> AuditEntry:
        log = staging.context.audit
        if not self.entry:
            if target := log.next_undo(str(staging.actor)):
                return target
            raise Refused("you have no change to undo; to undo someone else's, pick it in the audit log")
        entry = find_entry(staging.base, self.entry)
        latest = log.latest(entry)
        if (latest.action == "undo") != (entry.action == "undo"):
            raise Refused(f"{entry.id} has been undone already, by {latest.id}")
        return latest

    def stage(self, staging: Staging) -> Outcome:
        target = self._target(staging)
        _require_whole(target)
        target = replace(target, files=_whole_change(staging, target))
        staging.undoes, staging.regenerate, staging.needs_confirmation = target, False, True
        staging.reviewed.append(target.hash)
        # The inbox only grows: the message stays, and no longer counts as an acknowledgement.
        is_ack = staging.context.audit.origin(target).action == ACK
        if not is_ack:
            _invert_files(staging, target)
        before, after = staging.base, staging.snapshot()
        texts = {(m.path, m.id): m.hash for m in after.memories}
        texts |= {(p.path, p.id): p.hash for p in after.proposals}
        workstreams = {m.path: m.workstream for m in (*before.memories, *after.memories)}
        for subject in target.subjects:
            staging.subjects.append(_turned_back(subject, texts))
            for layer, path in {(subject.layer, subject.path), (subject.old_layer, subject.old_path)}:
                if layer in LADDER and staging.context.audit.origin(target).action not in (
                    "add",
                    "propose",
                    "used",
                ):
                    staging.check(
                        gates.owner_gate(
                            before.context, staging.actor, layer, workstreams.get(path, ""), path
                        )
                    )
        action = "redo" if target.action == "undo" else "undo"
        summary = staging.context.audit.origin(target).summary
        return Outcome(action, f"{action.capitalize()}: {summary}", self.reason)


@dataclass(frozen=True)
class Redo(Undo):
    def _target(self, staging: Staging) -> AuditEntry:
        log = staging.context.audit
        if self.entry:
            target: AuditEntry | None = log.latest(find_entry(staging.base, self.entry))
        else:
            target = log.next_redo(str(staging.actor))
        if not target or target.action != "undo":
            raise Refused(f"{self.entry} is not undone" if self.entry else "you have no undo to take back")
        return target


def _require_whole(entry: AuditEntry) -> None:
    if entry.damage:
        raise Refused(f"{entry.path} cannot be trusted: {entry.damage}")
    if entry.redacted or entry.action == "redact":
        raise Refused(f"{entry.id} was redacted, so it cannot be undone")
    if any(file.hunks is None or (is_outside(file.path) and not file.private) for file in entry.files):
        where = f"the {LOCAL}/ of the clone in which {entry.actor} made it"
        raise Refused(f"{entry.id} changed private text, which is only in {where}; undo it there")


def _whole_change(staging: Staging, target: AuditEntry) -> tuple[FileDiff, ...]:
    """Return the diffs to invert.

    An undo or a redo records only what it wrote. Where it found a file partly or wholly done already, the
    diff comes from the original change.
    """
    origin = staging.context.audit.origin(target)
    if origin.id == target.id or origin.undoes:
        return target.files
    diffs = {diff.path: diff for diff in target.files}
    for original in origin.files:
        whole = original.inverted() if target.action == "undo" else original
        written = diffs.get(whole.path)
        if written and (_is_generated(staging, whole.path) or _have_same_effect(written, whole)):
            continue
        _require_whole(origin)
        diffs[whole.path] = whole
    return tuple(diffs.values())


def _have_same_effect(one: FileDiff, other: FileDiff) -> bool:
    if (one.before_sha256, one.after_sha256) == (other.before_sha256, other.after_sha256):
        return True
    return _net_lines(one) == _net_lines(other)


def _net_lines(diff: FileDiff) -> Counter[str]:
    """Count each line that the diff adds as 1, and each that it removes as -1."""
    lines: Counter[str] = Counter()
    for hunk in diff.hunks or ():
        lines.update(bare(hunk.added))
        lines.subtract(bare(hunk.removed))
    return lines


def _is_generated(staging: Staging, path: str) -> bool:
    return any(layout.is_generated(path) for layout in staging.layouts)


def _invert_files(staging: Staging, target: AuditEntry) -> None:
    for diff in reversed(target.files):
        current = staging.workspace.read(diff.path)
        is_generated = _is_generated(staging, diff.path)
        if is_generated and (current and text_sha256(current.content)) != diff.after_sha256:
            staging.regenerate = True
        inverse = diff.inverted()
        try:
            patched = patch(inverse, current)
            if patched.was_done and not is_generated:
                _require_not_moved_on(staging, target, diff.path)
                message = f"some or all of this is already done in {diff.path}; that part is left as it is"
                staging.check([Check("already-done", Verdict.WARNING, message)])
        except Conflict as conflict:
            if is_generated:
                continue
            advice = "Undo the later change first, or make this one by hand:"
            raise Conflict(f"{conflict}. {advice}\n{inverse.unified()}") from None
        staging.workspace.put(diff.path, patched.text)


def _require_not_moved_on(staging: Staging, target: AuditEntry, path: str) -> None:
    """Refuse if a file only looks restored because its memory has since moved to a third place."""
    subjects = [subject for subject in target.subjects if subject.path == path]
    log = staging.context.audit
    ids = [entry.id for entry in log.entries]
    for later in log.entries[ids.index(target.id) + 1 :]:
        is_in_effect = log.latest(later) is later and later.action != "undo"
        changes_file = any(diff.path == path for diff in later.files)
        if is_in_effect and changes_file and later.concerns({subject.id for subject in subjects}):
            raise Conflict(f"{path} has been changed since, by {later.id}")
    hashes = {subject.text_sha256 for subject in subjects}
    own_paths = {diff.path for diff in target.files}
    for memory in staging.base.memories:
        if memory.hash in hashes and memory.path not in own_paths:
            raise Conflict(f"the text in {path} has been moved to {memory.path} since")


def _turned_back(subject: Subject, hashes: dict[tuple[str, str], str]) -> Subject:
    now = (subject.id, subject.path, subject.layer)
    then = (subject.old_id, subject.old_path, subject.old_layer or subject.layer) if subject.old_id else now
    old_id, old_path, old_layer = now if subject.old_id else ("", "", "")
    text = hashes.get((then[1], then[0]), "")
    return Subject(*then, text, False, old_id, old_path, old_layer, subject.proposal, subject.author)
