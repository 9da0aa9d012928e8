"""Undo and redo: a new Change that inverts the edits of an audit entry."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from memtui.actions.catalog import find_audit_action
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner, UndoRule
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Regenerate, Staging
from memtui.errors import Conflict, Refused
from memtui.frozen import frozen
from memtui.layouts.file_reader import is_generated_file
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_names import REDACT, REDO, UNDO
from memtui.model.change import Subject
from memtui.model.layer import LADDER
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import LOCAL
from memtui.model.snapshot import Snapshot
from memtui.queries.lookup import find_entry
from memtui.text.content import text_sha256
from memtui.text.diff import FileDiff, without_line_ends
from memtui.text.patch.apply import patch


@frozen
class Undo(Intent):
    entry: str = ""
    """Empty for the person's own latest change. To undo an undo is to redo."""
    reason: str = ""

    # The owners that it needs are those of the change that it undoes, so `stage` checks them.
    audit = AuditAction(UNDO, other_names=(REDO,), needs_owner=NeedsOwner.TO_UNDO)

    def stage(self, staging: Staging) -> Outcome:
        target = self._find_target(staging)
        _require_undoable(target)
        original = staging.context.audit.origin(target)
        action = find_audit_action(original.action)
        target = replace(target, files=_diffs_to_invert(staging, target, original))
        staging.entry.undoes = target
        staging.require_confirmation()
        staging.expect_unchanged(target.hash)
        staging.regenerate(Regenerate.NONE)
        if action.undo is not UndoRule.KEEP_FILES:
            _invert_files(staging, target)

        after = staging.snapshot()
        hashes = {(memory.path, memory.id): memory.hash for memory in after.memories}
        hashes |= {(proposal.path, proposal.id): proposal.hash for proposal in after.proposals}
        staging.entry.subjects += [_inverted_subject(subject, hashes) for subject in target.subjects]
        if action.needs_owner is not NeedsOwner.NEVER:
            _check_owners(staging, target, after)
        if target.is_undo:
            return Outcome(f"Redo: {original.summary}", self.reason, audit_name=REDO)
        return Outcome(f"Undo: {original.summary}", self.reason)

    def _find_target(self, staging: Staging) -> AuditEntry:
        log = staging.context.audit
        if not self.entry:
            return _last_change(log, str(staging.actor))
        entry = find_entry(staging.base, self.entry)
        latest = log.latest(entry)
        if latest.is_undo != entry.is_undo:
            raise Refused(f"{entry.id} has been undone already, by {latest.id}")
        return latest


@frozen
class Redo(Undo):
    def _find_target(self, staging: Staging) -> AuditEntry:
        log = staging.context.audit
        if not self.entry:
            return _last_undo(log, str(staging.actor))
        latest = log.latest(find_entry(staging.base, self.entry))
        if not latest.is_undo:
            raise Refused(f"{self.entry} is not undone")
        return latest


def _last_change(log: AuditLog, actor: str) -> AuditEntry:
    """Return the actor's own latest change, so that an undo after a pull leaves a colleague's work alone."""
    for entry in reversed(log.entries):
        if entry.actor != actor or entry.is_undo or log.latest(entry) is not entry:
            continue
        if find_audit_action(entry.action).undo not in (UndoRule.ONLY_BY_ID, UndoRule.NEVER):
            return entry
    raise Refused("you have no change to undo; pick an `init`, or someone else's change, in the audit log")


def _last_undo(log: AuditLog, actor: str) -> AuditEntry:
    """Return the actor's latest undo, unless they have made a new change since."""
    for entry in reversed(log.entries):
        if entry.actor != actor:
            continue
        if not entry.undoes:
            break
        if entry.is_undo and log.latest(entry) is entry:
            return entry
    raise Refused("you have no undo to take back")


def _require_undoable(entry: AuditEntry) -> None:
    if entry.damage:
        raise Refused(f"{entry.path} cannot be trusted: {entry.damage}")
    if entry.redacted:
        raise Refused(f"{entry.id} was redacted, so it cannot be undone")
    if find_audit_action(entry.action).undo is UndoRule.NEVER:
        raise Refused(f"{entry.id} was made by `{entry.action}`, which cannot be undone")
    if any(file.hunks is None or (is_outside(file.path) and not file.private) for file in entry.files):
        where = f"the {LOCAL}/ of the clone in which {entry.actor} made it"
        raise Refused(f"{entry.id} changed private text, which is only in {where}; undo it there")


def _check_owners(staging: Staging, target: AuditEntry, after: Snapshot) -> None:
    """Check the owners of each place that a memory leaves or goes back to."""
    workstreams = {memory.path: memory.workstream for memory in (*staging.base.memories, *after.memories)}
    for subject in target.subjects:
        for layer, path in ((subject.layer, subject.path), (subject.old_layer, subject.old_path)):
            if layer in LADDER:
                staging.check(gates.owner_gate(staging, layer, workstreams.get(path, ""), path))


def _diffs_to_invert(staging: Staging, target: AuditEntry, original: AuditEntry) -> tuple[FileDiff, ...]:
    """Return the target's diffs, completed from the original change.

    An undo or a redo records only what it wrote. Where it found a file partly or wholly done already, the
    diff comes from the original change.
    """
    log = staging.context.audit
    if original.id == target.id or original.undoes:
        return _whole_diffs(log, target)
    diffs = {diff.path: diff for diff in _whole_diffs(log, target)}
    for original_diff in _whole_diffs(log, original):
        whole = original_diff.inverted() if target.is_undo else original_diff
        written = diffs.get(whole.path)
        if written and (is_generated_file(staging.layouts, whole.path) or _have_same_effect(written, whole)):
            continue
        if written and written.verb == "changed" and whole.verb != "changed":
            continue  # the change created this file, which others have added to since
        _require_undoable(original)
        diffs[whole.path] = whole
    return tuple(diffs.values())


def _whole_diffs(log: AuditLog, entry: AuditEntry) -> tuple[FileDiff, ...]:
    """Return the entry's diffs. Git is asked for moved text that has gone, unless it may hold a secret."""
    paths = {diff.path for diff in entry.files}
    redacted_paths = {diff.path for other in log.entries if other.action == REDACT for diff in other.files}
    return log.diffs(entry, asks_git=paths.isdisjoint(redacted_paths))


def _have_same_effect(first: FileDiff, second: FileDiff) -> bool:
    if (first.before_sha256, first.after_sha256) == (second.before_sha256, second.after_sha256):
        return True
    return _net_lines(first) == _net_lines(second)


def _net_lines(diff: FileDiff) -> Counter[str]:
    """Count each line that the diff adds as 1, and each that it removes as -1."""
    lines: Counter[str] = Counter()
    for hunk in diff.hunks or ():
        lines.update(without_line_ends(hunk.added))
        lines.subtract(without_line_ends(hunk.removed))
    return lines


def _invert_files(staging: Staging, target: AuditEntry) -> None:
    for diff in reversed(target.files):
        current = staging.workspace.read(diff.path)
        current_hash = text_sha256(current.content) if current else None
        is_generated = is_generated_file(staging.layouts, diff.path)
        if is_generated and current_hash != diff.after_sha256:
            staging.regenerate(Regenerate.AFFECTED)
        inverse = diff.inverted()
        try:
            entries = _own_entries(staging, target, diff) if current_hash != diff.after_sha256 else []
            if entries:
                _require_not_moved_again(staging, target, diff.path)
                staging.remove(entries)  # the file stays, with what was added to it since
                continue
            if diff.short and not is_generated:
                _require_not_moved_again(staging, target, diff.path)
            patched = patch(inverse, current)
            if patched.was_done and not is_generated:
                _require_not_moved_again(staging, target, diff.path)
                message = f"some or all of this is already done in {diff.path}; that part is left as it is"
                staging.warn("already-done", message)
        except Conflict as conflict:
            if is_generated:
                continue
            advice = "Undo the later change first, or make this one by hand:"
            raise Conflict(f"{conflict}. {advice}\n{inverse.unified()}") from None
        staging.workspace.put(diff.path, patched.text)


def _own_entries(staging: Staging, target: AuditEntry, diff: FileDiff) -> list[Memory]:
    """Return the entries with which a change created a file, if they are all still there unchanged."""
    hashes = [subject.text_sha256 for subject in target.subjects if subject.path == diff.path]
    in_file = staging.base.by_path.get(diff.path, ())
    own = [memory for memory in in_file if memory.is_entry and memory.hash in hashes]
    if diff.verb == "created" and len(own) == len(hashes):
        return own
    return []


def _require_not_moved_again(staging: Staging, target: AuditEntry, path: str) -> None:
    """Refuse if a file only looks restored because its memory has since moved to a third place."""
    subjects = [subject for subject in target.subjects if subject.path == path]
    log = staging.context.audit
    ids = [entry.id for entry in log.entries]
    for later in log.entries[ids.index(target.id) + 1 :]:
        is_in_effect = log.latest(later) is later and not later.is_undo
        changes_file = any(diff.path == path for diff in later.files)
        if is_in_effect and changes_file and later.concerns({subject.id for subject in subjects}):
            raise Conflict(f"{path} has been changed since, by {later.id}")
    hashes = {subject.text_sha256 for subject in subjects}
    target_paths = {diff.path for diff in target.files}
    for memory in staging.base.memories:
        if memory.hash in hashes and memory.path not in target_paths:
            raise Conflict(f"the text in {path} has been moved to {memory.path} since")


def _inverted_subject(subject: Subject, hashes: Mapping[tuple[str, str], str]) -> Subject:
    """Return the subject as it is after the undo. `hashes` has each text's hash by its path and id."""
    inverted = Subject(
        subject.id, subject.path, subject.layer, "", proposal=subject.proposal, author=subject.author
    )
    if subject.old_id:
        inverted = replace(
            inverted,
            id=subject.old_id,
            path=subject.old_path,
            layer=subject.old_layer or subject.layer,
            old_id=subject.id,
            old_path=subject.path,
            old_layer=subject.layer,
        )
    return replace(inverted, text_sha256=hashes.get((inverted.path, inverted.id), ""))
