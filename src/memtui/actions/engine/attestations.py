"""What a Change does to the policies and decisions, for its audit entry to vouch for; and who may do that."""

from collections.abc import Sequence
from dataclasses import replace

from memtui.actions.engine import gates
from memtui.actions.engine.staging import Staging
from memtui.actions.engine.unreviewed import Changes, carry_over
from memtui.model.approvals import CARRIED, EVERYTHING, FOLLOWS, MADE_FROM, WAS, inverted, key_of
from memtui.model.change import Check, Subject, Verdict
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Approved
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.loosening import weakenings
from memtui.snapshot.unreviewed import as_approved, changes_between, governed
from memtui.text.content import text_sha256

_FREE_ACTIONS = ("add", "propose", "used", "incident", "task", "import", "dismiss", "undo", "redo")


def step_for(old: Approved | None, new: Approved | None, is_carried: bool = False) -> Subject:
    named = new or old
    assert named
    marks = {WAS: old and old.hash, CARRIED: is_carried and "true", FOLLOWS: named.follows}
    step = Subject(
        named.id,
        named.path,
        named.layer,
        new.hash if new else "",
        marks={k: str(v) for k, v in marks.items() if v},
    )
    is_moved = old and (old.id, old.path, old.layer) != (named.id, named.path, named.layer)
    return replace(step, old_id=old.id, old_path=old.path, old_layer=old.layer) if old and is_moved else step


def stage_attestations(staging: Staging, after: Snapshot, action: str) -> None:
    before, context = staging.base, staging.base.context
    paths = [edit.path for edit in staging.workspace.edits()]
    olds, news = governed(before, paths), governed(after, paths)
    changes = changes_between(as_approved(olds), news)
    if staging.undoes:
        staging.attestations += map(inverted, reversed(staging.undoes.attestations))
    else:
        _stage_steps(staging, changes, news, action)
    texts = {new.hash for new in news} & {step.text_sha256 for step in staging.attestations}
    for memory in news if context.approvals.is_watching else ():
        if memory.hash in texts:
            staging.keep(memory)
    for old, new in changes:
        if old and new and old.layer == Layer.POLICY and old.text is not None:
            about = new.title if len(changes) > 1 else ""
            staging.check(
                (
                    Check("loosens", Verdict.WARNING, w)
                    for w in weakenings(context, new.path, old.text, new.text)
                ),
                about,
            )
    places = {(step.layer, "", step.path) for step in staging.attestations}
    places |= {(side.layer, "", side.path) for change in changes for side in change if side}
    if action not in _FREE_ACTIONS:
        subjects = (
            m
            for s in staging.subjects
            if s.layer == Layer.WORKSTREAM
            for m in after.by_path.get(s.path, ())[:1]
        )
        places |= {(m.layer, m.workstream, m.path) for m in subjects if not m.is_archived}
    is_first = any(step.id == EVERYTHING for step in staging.attestations)
    for place in sorted(places):
        if not is_first or place[0] == Layer.POLICY:
            staging.check(
                check
                for check in gates.owner_gate(context, staging.actor, *place)
                if check.verdict is Verdict.BLOCKED
            )
    needs_key = action == "redact" or any(
        layer == Layer.POLICY and not is_outside(path) for layer, _, path in places
    )
    if needs_key and context.authority.signers:
        staging.check(gates.signer_gate(context.authority, staging.actor))
        staging.extras["signers"] = context.authority.keys_of(staging.actor.email)


def _stage_steps(staging: Staging, changes: Changes, news: Sequence[Memory], action: str) -> None:
    """Add a step for each text that changes. No step approves a change that nobody has reviewed."""
    approvals = staging.base.context.approvals
    carryover = carry_over(staging, changes, action)
    described = {text.key: text for text in as_approved(news)}
    for old, memory in changes:
        was = carryover.approved.get(old.key, old) if old else None
        if memory is None:
            is_in_use = was is not None and was.key in described
            if old and was and not is_in_use and old.key not in carryover.unsettled:
                staging.attestations.append(step_for(was, None))
            continue
        new = described[key_of(memory)]
        if approvals.is_watching and new.key in approvals.texts:  # it is back as it was approved
            continue
        text = carryover.approvable.get(new.key, memory.text)
        if text is None:
            continue
        if text_sha256(text) != new.hash:
            new = replace(new, hash=text_sha256(text), text=text)
            staging.keep(replace(memory, text=text))
        is_carried = was is not None and not _stands_alone(staging, was, memory)
        step = step_for(was, new, is_carried)
        if not approvals.is_watching:
            step = _with_sources(staging, step, memory, changes)
        staging.attestations.append(step)


def _stands_alone(staging: Staging, old: Approved, new: Memory) -> bool:
    """Tell whether `new` is approved even if `old` was not."""
    has_passed_gates = old.layer != new.layer
    # Before the watch starts, only `check --base` can tell whether the old text had been changed.
    is_known = staging.base.context.approvals.is_watching
    return has_passed_gates or (is_known and new.hash in staging.attested)


def _with_sources(staging: Staging, step: Subject, new: Memory, changes: Changes) -> Subject:
    """Name the policies that `new` is made from, so that `check --base` can ask if they were approved."""
    origins = {key_of(old) for old, moved in staging.moves if (moved.path, moved.id) == (new.path, new.id)}
    sources = []
    for old, its_new in changes:
        if not old or old.layer != Layer.POLICY:
            continue
        # A heading that is removed or added moves lines from one section of a file to another.
        may_share_lines = old.path == new.path and (its_new is None or WAS not in step.marks)
        if its_new is new or old.key in origins or may_share_lines:
            sources.append(old.hash)
    is_said_already = CARRIED in step.marks and sources == [step.marks[WAS]]
    if not sources or is_said_already:
        return step
    return replace(step, marks={**step.marks, MADE_FROM: " ".join(sources)})
