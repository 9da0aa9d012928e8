"""Keep a change that nobody has reviewed in the queue, whatever else is done to its text.

A text that is made out of an unreviewed one is approved only as it would be without that change.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.model.approvals import APPROVED, UNREVIEWED, Key, key_of, kind_of
from memtui.model.change import NO_MARK
from memtui.model.memory import Memory
from memtui.model.proposal import Approved, Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.unreviewed_changes import unreviewed_changes
from memtui.text.content import with_lf
from memtui.text.display import quoted
from memtui.text.merge import added_wording, take_back

Changes = Sequence[tuple[Approved | None, Memory | None]]
"""Each policy or decision that a Change touches, as it was and as it will be."""


@frozen
class _Waiting:
    """A memory with an unreviewed change."""

    memory: Memory
    text: str
    """With that change. For a memory in an archive, this is the text from before it was archived."""
    approved_text: str | None
    """Without that change. None if all of it is unreviewed, or if this clone lacks the text."""


@dataclass
class Carryover:
    """What becomes of the unreviewed changes in the texts that a Change touches."""

    approved: dict[Key, Approved | None] = field(default_factory=dict)
    """For each text that has an unreviewed change, the approved one that it differs from."""
    approvable: dict[Key, str | None] = field(default_factory=dict)
    """For each new text that is made from such a text, what may be approved of it. None for nothing."""
    unsettled: set[Key] = field(default_factory=set)
    """The old texts whose approval stays as it is, because nothing can be approved in its place."""


def carry_over(staging: Staging, changes: Changes, action: AuditAction) -> Carryover:
    """Work out what may be approved of each new text, and tell the person what stays in the queue."""
    carryover = Carryover()
    if not staging.base.context.watch.is_watching:
        return carryover
    accepted = {(text.path, text.layer, text.text_sha256) for text in staging.entry.attestations}
    touched = {old.key for old, _ in changes if old} | {key_of(old.holder) for old, _ in staging.staged.moves}
    for proposal in _waiting_changes(staging.base):
        memory = proposal.subject
        if memory is None:
            _keep_removal(proposal, changes, carryover)
        elif key_of(memory) in touched and key_of(memory) not in accepted:
            carryover.approved[key_of(memory)] = proposal.approved
            approved_text = proposal.approved.text if proposal.approved else None
            change = _Waiting(memory, memory.text, approved_text)
            _find_approvable(staging, change, changes, action, carryover)
            _mark_if_archived(staging, memory, proposal.approved)
    for old, new in staging.staged.moves:
        waiting = _waiting_in_archive(staging, old)
        if waiting and not new.is_archived:
            _find_approvable(staging, waiting, changes, action, carryover)
            staging.entry.add_marks(new, {UNREVIEWED: NO_MARK, APPROVED: NO_MARK})
    _warn_of_unreviewed(staging, changes, carryover)
    return carryover


def has_unreviewed_words(snapshot: Snapshot, memory: Memory) -> bool:
    """Tell whether a memory or a block holds any of a change that waits in the queue."""
    for proposal in _waiting_changes(snapshot):
        subject = proposal.subject
        if subject and key_of(subject) == key_of(memory.holder):
            approved_text = proposal.approved.text if proposal.approved else None
            unreviewed = added_wording(approved_text or "", subject.text)
            own_wording = added_wording("", memory.text)
            # A sentence is only a part of its line.
            return not memory.is_block or any(own in line for own in own_wording for line in unreviewed)
    return False


def _waiting_changes(snapshot: Snapshot) -> list[Proposal]:
    return [part for change in unreviewed_changes(snapshot) for part in change.each]


def _made_from(staging: Staging, memory: Memory, changes: Changes) -> list[Memory]:
    """Find the new texts that a memory is rewritten, moved, copied, merged or split into."""
    place = (memory.path, memory.id)
    targets = {
        (new.path, new.holder.id) for old, new in staging.staged.moves if (old.path, old.holder.id) == place
    }
    texts = []
    for old, new in changes:
        is_its_new_version = old is not None and (old.path, old.id) == place
        if new and (is_its_new_version or (new.path, new.id) in targets):
            texts.append(new)
    return texts


def _find_approvable(
    staging: Staging, waiting: _Waiting, changes: Changes, action: AuditAction, carryover: Carryover
) -> None:
    """Work out what may be approved of the texts that are made from `waiting`."""
    memory = waiting.memory
    wording = added_wording(waiting.approved_text or "", waiting.text)
    derived = _derived_texts(staging, memory, wording, changes)
    if not derived:
        return
    texts = [carryover.approvable.get(key_of(new), new.text) for new in derived]
    approvable = [text for text in texts if text is not None]
    lost_wording = wording - added_wording("", "\n".join(approvable))
    is_copied = not memory.is_archived and not any(old and old.key == key_of(memory) for old, _ in changes)
    can_be_told_apart = len(approvable) == len(texts) and (action.is_written_by_hand or not lost_wording)

    results: Sequence[str | None] = [None for _ in derived]
    if is_copied or waiting.approved_text is None:
        has_none_of_its_lines = lost_wording == wording
        if has_none_of_its_lines and (is_copied or action.is_written_by_hand):
            results = texts
    elif can_be_told_apart and _may_combine(staging, memory, derived, action):
        results = [text or None for text in take_back(waiting.approved_text, waiting.text, approvable)]

    carryover.approvable.update(zip(map(key_of, derived), results, strict=True))
    if not any(results):
        carryover.unsettled.add(key_of(memory))


def _derived_texts(staging: Staging, memory: Memory, wording: set[str], changes: Changes) -> list[Memory]:
    """Find the texts made from a memory. A heading that is added or removed also passes lines on."""
    derived = _made_from(staging, memory, changes)
    moved_here = {(new.path, new.id) for _, new in staging.staged.moves}
    recorded = {(subject.path, subject.id) for subject in staging.entry.subjects}
    for old, new in changes:
        if not new or new in derived or (new.path, new.id) in moved_here:
            continue
        is_split_off = not old and new.path == memory.path and (new.path, new.id) not in recorded
        old_text = old.text if old else None
        gained = added_wording(old_text or "", new.text)
        if is_split_off or gained & wording:
            derived.append(new)
    return derived


def _may_combine(staging: Staging, memory: Memory, derived: Sequence[Memory], action: AuditAction) -> bool:
    """Tell whether lines of the approved text may be put into the derived texts, and then be logged."""
    if action.removes_secret:
        return False
    if kind_of(memory):  # these are not restored line for line
        return False
    leaves_its_file = any(new.path != memory.path for new in derived)
    return not (leaves_its_file and staging.context.is_private(memory.path))


def _keep_removal(removal: Proposal, changes: Changes, carryover: Carryover) -> None:
    """Leave a new text unapproved if it takes the id of a removed one. It would hide that removal."""
    assert removal.approved
    for old, new in changes:
        if new and not old and (new.path, new.id) == (removal.approved.path, removal.approved.id):
            carryover.approvable[key_of(new)] = None


def _mark_if_archived(staging: Staging, memory: Memory, approved: Approved | None) -> None:
    """Note an unreviewed change in the audit entry, since nothing watches the archive."""
    for old, new in staging.staged.moves:
        if new.is_archived and key_of(old) == key_of(memory):
            approved_hash = approved.hash if approved else NO_MARK
            staging.entry.add_marks(new, {UNREVIEWED: memory.hash, APPROVED: approved_hash})
            if approved:
                staging.entry.keep(memory)
        elif new.is_archived and key_of(old.holder) == key_of(memory):
            unreviewed = added_wording((approved.text if approved else None) or "", memory.text)
            if unreviewed & added_wording("", old.text):
                staging.entry.add_marks(new, {UNREVIEWED: new.hash, APPROVED: NO_MARK})


def _waiting_in_archive(staging: Staging, memory: Memory) -> _Waiting | None:
    """Find the unreviewed change that a memory was archived with, or that it got in the archive."""
    record = staging.base.record_of(memory) if memory.is_archived else None
    if not record:
        return None
    if record.subject.text_sha256 != memory.hash:
        return _Waiting(memory, memory.text, None)
    if record.marks.get(UNREVIEWED, NO_MARK) == NO_MARK:
        return None
    log = staging.base.context.audit
    text = log.text_of(record.marks[UNREVIEWED])
    if text is None:
        return _Waiting(memory, memory.text, None)
    return _Waiting(memory, text, log.text_of(record.marks.get(APPROVED, NO_MARK)))


def _warn_of_unreviewed(staging: Staging, changes: Changes, carryover: Carryover) -> None:
    approved = staging.base.context.watch.texts
    for _, new in changes:
        if not new or key_of(new) in approved:
            continue
        text = carryover.approvable.get(key_of(new), new.text)
        if text is None or with_lf(text) != with_lf(new.text):
            message = f"{quoted(new.title, 60)} has a change that nobody has reviewed; it stays in the queue"
            staging.warn("unreviewed", message)
    for old, new in staging.staged.moves:
        has_unreviewed_change = key_of(old) in carryover.approved
        if has_unreviewed_change and not new.is_archived and not _made_from(staging, old, changes):
            message = f"{quoted(old.title, 60)} has a change that nobody has reviewed; it moves with the text"
            staging.warn("unreviewed", message)
