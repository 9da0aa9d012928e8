"""Attest what a Change does to policies and decisions, and check that the actor may approve that.

An attestation tells later readers of the audit log that a text was approved. See `model/approvals.py`.
"""

from collections.abc import Sequence
from dataclasses import replace

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.staging import Staging
from memtui.actions.engine.unreviewed import Changes, carry_over
from memtui.model.approvals import CARRIED, EVERYTHING, FOLLOWS, MADE_FROM, WAS, WATCH, WIDE, inverted, key_of
from memtui.model.change import Subject, Verdict
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Approved
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.loosening import kept_sentences, weakenings, weaker_header
from memtui.queries.governance.unreviewed_changes import unreviewed_changes
from memtui.snapshot.governed import as_approved, governed
from memtui.snapshot.unreviewed import changes_between, regrouped_files
from memtui.text.content import text_sha256

_OwnedPlace = tuple[str, str, str]
"""A layer, a workstream and a path."""


def make_attestation(old: Approved | None, new: Approved | None, is_carried: bool = False) -> Subject:
    """Attest that `new` replaces `old`. If it is carried, `new` is approved only if `old` was."""
    text = new or old
    assert text
    marks = {}
    if old:
        marks[WAS] = old.hash
    if is_carried:
        marks[CARRIED] = "true"
    if text.follows:
        marks[FOLLOWS] = text.follows
    attestation = Subject(text.id, text.path, text.layer, new.hash if new else "", marks=marks)
    if old and (old.id, old.path, old.layer) != (text.id, text.path, text.layer):
        return replace(attestation, old_id=old.id, old_path=old.path, old_layer=old.layer)
    return attestation


def stage_attestations(staging: Staging, before: Snapshot, after: Snapshot, action: AuditAction) -> None:
    """Add the attestations to the audit entry, and check the owners and the signers of all that changes."""
    entry = staging.entry
    paths = [edit.path for edit in staging.workspace.edits()]
    # A file also stops being memory when the line that imports it, or points to it, goes.
    paths += sorted(before.parsed_files.keys() - after.parsed_files.keys() - set(paths))
    if action.approves_what_it_loads:
        paths += _newly_loaded(staging, before, after, paths)
    new_texts = governed(after, paths)
    changes = changes_between(as_approved(governed(before, paths)), new_texts)
    if entry.undoes:
        entry.attestations += [inverted(attestation) for attestation in reversed(entry.undoes.attestations)]
    else:
        _attest_regrouping(staging, paths)
        _attest_changes(staging, changes, new_texts, action)
        if entry.attestations:
            first = entry.attestations[0]
            entry.attestations[0] = replace(first, marks={**first.marks, WATCH: WIDE})
    if staging.base.context.watch.is_watching:
        attested_hashes = {attestation.text_sha256 for attestation in entry.attestations}
        for memory in new_texts:
            if memory.hash in attested_hashes:
                entry.keep(memory)
    _warn_of_weaker_policies(staging, after, changes, action)

    places = _governed_places(staging, changes)
    if action.needs_owner is NeedsOwner.ALWAYS:
        places |= _workstream_places(staging, after)
    _check_owners(staging, places)
    changes_policy = any(layer == Layer.POLICY and not is_outside(path) for layer, _, path in places)
    authority = staging.base.context.authority
    if authority.signers and (changes_policy or action.needs_signer):
        staging.check(gates.signer_gate(staging))
        entry.signers = authority.keys_of(staging.actor.email)


def _newly_loaded(staging: Staging, before: Snapshot, after: Snapshot, edited: Sequence[str]) -> list[str]:
    """List the files that readers start to get through lines that were approved, such as a fixed import."""
    if any(change.path in edited for change in unreviewed_changes(staging.base)):
        return []
    known = {*edited, *before.parsed_files, *before.instructions()}
    known.update(text.path for text in staging.base.context.watch.texts.values())
    return sorted({*after.parsed_files, *after.instructions()} - known)


def _warn_of_weaker_policies(
    staging: Staging, after: Snapshot, changes: Changes, action: AuditAction
) -> None:
    # Its planner has compared the wording, or text has only moved, and the effect says where.
    is_compared = action.is_written_by_hand or staging.staged.moves or staging.staged.is_rearranged
    kept: set[str] = set()
    if not is_compared and len(changes) > 1:  # an undo notes no moves, but may take a rule back to its place
        olds = [old.text or "" for old, _ in changes if old and old.layer == Layer.POLICY]
        kept = kept_sentences(olds, [new.text for _, new in changes if new and new.layer == Layer.POLICY])
    for old, new in changes:
        if old and new and old.layer == Layer.POLICY and old.text is not None:
            about = new.title if len(changes) > 1 else ""
            if is_compared:
                messages = list(weaker_header(old.text, new.text))
            else:
                messages = weakenings(after, new.path, old.text, new.text, kept)
            for message in messages:
                staging.warn("loosens", message, about)


def _governed_places(staging: Staging, changes: Changes) -> set[_OwnedPlace]:
    places = {(attestation.layer, "", attestation.path) for attestation in staging.entry.attestations}
    for old, new in changes:
        places.update((text.layer, "", text.path) for text in (old, new) if text)
    return places


def _workstream_places(staging: Staging, after: Snapshot) -> set[_OwnedPlace]:
    places: set[_OwnedPlace] = set()
    for subject in staging.entry.subjects:
        memories = after.by_path.get(subject.path) if subject.layer == Layer.WORKSTREAM else None
        if memories and not memories[0].is_archived:
            places.add((memories[0].layer, memories[0].workstream, subject.path))
    return places


def _check_owners(staging: Staging, places: set[_OwnedPlace]) -> None:
    # The first `accept` attests every text at once. The owners of policy may do that alone.
    starts_watching = any(attestation.id == EVERYTHING for attestation in staging.entry.attestations)
    for layer, workstream, path in sorted(places):
        if layer == Layer.POLICY or not starts_watching:
            checks = gates.owner_gate(staging, layer, workstream, path)
            staging.check(check for check in checks if check.verdict is Verdict.BLOCKED)


def _attest_regrouping(staging: Staging, paths: Sequence[str]) -> None:
    """Carry an approval over to the entries that a file has today, so that this Change can build on it."""
    context = staging.base.context
    if not context.watch.is_watching:
        return
    for path in paths:
        current = governed(staging.base, [path])
        # The hashes tell whether anything has changed. The approved texts take longer to find.
        if not changes_between((text for text in context.watch.texts.values() if text.path == path), current):
            continue
        if not regrouped_files(staging.base, context.approvals, [path]):
            continue
        approved = [text for text in context.approvals.texts.values() if text.path == path]
        records = {text.key: text for text in as_approved(current)}
        for old, memory in changes_between(approved, current):
            staging.entry.attestations.append(
                make_attestation(old, records[key_of(memory)] if memory else None)
            )
            if memory:
                staging.entry.keep(memory)


def _attest_changes(
    staging: Staging, changes: Changes, new_texts: Sequence[Memory], action: AuditAction
) -> None:
    """Attest each text that changes, but never a change that nobody has reviewed."""
    approvals = staging.base.context.watch
    carryover = carry_over(staging, changes, action)
    new_by_key = {text.key: text for text in as_approved(new_texts)}
    for old, memory in changes:
        approved = carryover.approved.get(old.key, old) if old else None
        if memory is None:
            if old and approved and approved.key not in new_by_key and old.key not in carryover.unsettled:
                staging.entry.attestations.append(make_attestation(approved, None))
            continue
        new = new_by_key[key_of(memory)]
        if approvals.is_watching and new.key in approvals.texts:  # it is back as it was approved
            continue
        text = carryover.approvable.get(new.key, memory.text)
        if text is None:
            continue
        if text_sha256(text) != new.hash:
            new = replace(new, hash=text_sha256(text), text=text)
            staging.entry.keep(replace(memory, text=text))
        is_carried = approved is not None and not _stands_alone(staging, approved, memory)
        attestation = make_attestation(approved, new, is_carried)
        if not approvals.is_watching:
            attestation = _with_sources(staging, attestation, memory, changes)
        staging.entry.attestations.append(attestation)


def _stands_alone(staging: Staging, old: Approved, new: Memory) -> bool:
    """Tell whether `new` is approved even if `old` was not."""
    has_passed_gates = old.layer != new.layer
    # Before the watch starts, only `check --base` can tell whether the old text had been changed.
    is_watching = staging.base.context.watch.is_watching
    return has_passed_gates or (is_watching and new.hash in staging.staged.attested_hashes)


def _with_sources(staging: Staging, attestation: Subject, new: Memory, changes: Changes) -> Subject:
    """Name the policies that `new` is made from, so that `check --base` can ask if they were approved."""
    moves = staging.staged.moves
    origins = {key_of(old) for old, moved in moves if (moved.path, moved.id) == (new.path, new.id)}
    sources = []
    for old, its_new_text in changes:
        if not old or old.layer != Layer.POLICY:
            continue
        # A heading that is removed or added moves lines from one section of a file to another.
        may_share_lines = old.path == new.path and (its_new_text is None or WAS not in attestation.marks)
        if its_new_text is new or old.key in origins or may_share_lines:
            sources.append(old.hash)
    is_implied = CARRIED in attestation.marks and sources == [attestation.marks[WAS]]
    if not sources or is_implied:
        return attestation
    return replace(attestation, marks={**attestation.marks, MADE_FROM: " ".join(sources)})
