"""Undo and redo: a new Change that inverts the edits of an audit entry."""

from dataclasses import dataclass

from memtui.actions import gates
from memtui.actions.plan import Intent, Outcome
from memtui.actions.staging import Staging
from memtui.insight.lookup import find_entry
from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.model.config import LOCAL
from memtui.model.desk import ACK
from memtui.model.diff import FileDiff, apply_diff
from memtui.model.errors import Conflict, Refused
from memtui.model.layer import LADDER
from memtui.model.machine import is_outside
from memtui.model.text import text_sha256


@dataclass(frozen=True)
class Undo(Intent):
    entry: str = ""
    """Empty for the person's own latest change. To undo an undo is to redo."""
    reason: str = ""

    def _target(self, staging: Staging) -> AuditEntry:
        log = staging.setting.audit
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
        staging.undoes, staging.regenerate, staging.needs_confirmation = target, False, True
        staging.reviewed.append(target.hash)
        # The inbox only grows: the message stays, and no longer counts as an acknowledgement.
        is_ack = staging.setting.audit.origin(target).action == ACK
        for diff in () if is_ack else reversed(target.files):
            _invert(staging, diff)
        before, after = staging.base, staging.snapshot()
        texts = {(m.path, m.id): m.hash for m in after.memories}
        texts |= {(p.path, p.id): p.hash for p in after.proposals}
        workstreams = {m.path: m.workstream for m in (*before.memories, *after.memories)}
        for subject in target.subjects:
            staging.subjects.append(_turned_back(subject, texts))
            for layer, path in {(subject.layer, subject.path), (subject.old_layer, subject.old_path)}:
                if layer in LADDER and staging.setting.audit.origin(target).action not in (
                    "add",
                    "propose",
                    "used",
                ):
                    staging.check(
                        gates.owner_gate(
                            before.setting, staging.actor, layer, workstreams.get(path, ""), path
                        )
                    )
        action = "redo" if target.action == "undo" else "undo"
        summary = staging.setting.audit.origin(target).summary
        return Outcome(action, f"{action.capitalize()}: {summary}", self.reason)


@dataclass(frozen=True)
class Redo(Undo):
    def _target(self, staging: Staging) -> AuditEntry:
        log = staging.setting.audit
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


def _invert(staging: Staging, diff: FileDiff) -> None:
    current = staging.workspace.read(diff.path)
    is_generated = any(layout.is_generated(diff.path) for layout in staging.layouts)
    if is_generated and (current and text_sha256(current.content)) != diff.after_sha256:
        staging.regenerate = True
    try:
        staging.workspace.put(diff.path, apply_diff(diff.inverted(), current))
    except Conflict as conflict:
        if not is_generated:
            advice = "Undo the later change first, or make this one by hand:"
            raise Conflict(f"{conflict}. {advice}\n{diff.inverted().unified()}") from None


def _turned_back(subject: Subject, hashes: dict[tuple[str, str], str]) -> Subject:
    now = (subject.id, subject.path, subject.layer)
    then = (subject.old_id, subject.old_path, subject.old_layer or subject.layer) if subject.old_id else now
    old_id, old_path, old_layer = now if subject.old_id else ("", "", "")
    text = hashes.get((then[1], then[0]), "")
    return Subject(*then, text, False, old_id, old_path, old_layer, subject.proposal, subject.author)
