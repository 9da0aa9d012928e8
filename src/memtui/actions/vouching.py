"""What a Change does to the policies and decisions, for its audit entry to vouch for; and who may do that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from memtui.actions import gates
from memtui.actions.staging import Staging
from memtui.insight.drift import weakenings
from memtui.layouts.governed import as_approved, changes_between, governed
from memtui.model.approvals import CARRIED, EVERYTHING, FOLLOWS, WAS, Key, inverted, key_of
from memtui.model.change import Check, Subject, Verdict
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Approved, ProposalKind
from memtui.model.snapshot import Snapshot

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


def stage_vouches(staging: Staging, after: Snapshot, action: str) -> None:
    before, setting = staging.base, staging.base.setting
    paths = [edit.path for edit in staging.workspace.edits()]
    olds, news = governed(before, paths), governed(after, paths)
    changes = changes_between(as_approved(olds), news)
    if staging.undoes:
        staging.vouches += map(inverted, reversed(staging.undoes.vouches))
    else:
        staging.vouches += _steps(
            staging, changes, {key_of(m): a for m, a in zip(news, as_approved(news), strict=True)}
        )
    texts = {new.hash for new in news} & {step.text_sha256 for step in staging.vouches}
    for memory in news if setting.approvals.is_watching else ():
        if memory.hash in texts:
            staging.keep(memory)
    for old, new in changes:
        if old and new and old.layer == Layer.POLICY and old.text is not None:
            about = new.title if len(changes) > 1 else ""
            staging.check(
                (
                    Check("loosens", Verdict.WARNING, w)
                    for w in weakenings(setting, new.path, old.text, new.text)
                ),
                about,
            )
    places = {(step.layer, "", step.path) for step in staging.vouches}
    places |= {(side.layer, "", side.path) for change in changes for side in change if side}
    if action not in _FREE_ACTIONS:
        subjects = (
            m
            for s in staging.subjects
            if s.layer == Layer.WORKSTREAM
            for m in after.by_path.get(s.path, ())[:1]
        )
        places |= {(m.layer, m.workstream, m.path) for m in subjects if not m.is_shelved}
    is_first = any(step.id == EVERYTHING for step in staging.vouches)
    for place in sorted(places):
        if not is_first or place[0] == Layer.POLICY:
            staging.check(
                check
                for check in gates.owner_gate(setting, staging.actor, *place)
                if check.verdict is Verdict.BLOCKED
            )
    needs_key = action == "redact" or any(
        layer == Layer.POLICY and not is_outside(path) for layer, _, path in places
    )
    if needs_key and setting.authority.signers:
        staging.check(gates.signer_gate(setting.authority, staging.actor))
        staging.extras["signers"] = setting.authority.keys_of(staging.actor.email)


def _steps(
    staging: Staging,
    changes: Sequence[tuple[Approved | None, Memory | None]],
    described: Mapping[Key, Approved],
) -> Iterator[Subject]:
    """To pin or to mend a text is not to review it, so a change that nobody approved stays unreviewed."""
    approvals = staging.base.setting.approvals
    waiting = {
        key_of(p.subject): p
        for p in staging.base.proposals
        if p.kind is ProposalKind.UNREVIEWED and p.subject
    }
    named = {(subject.path, subject.text_sha256) for subject in staging.subjects}
    unsettled = {old.path for old, _ in changes if old and old.key in waiting}
    for old, memory in changes:
        new = described[key_of(memory)] if memory else None
        if new and new.key in approvals.texts and approvals.is_watching:  # it is back as it was approved
            continue
        is_own = new and (
            new.hash in staging.vouched
            or (
                (not old or old.layer != new.layer)
                and ((new.path, new.hash) in named or new.path not in unsettled)
            )
        )
        if old and old.key in waiting:
            old = waiting[old.key].approved if is_own or not new else None
        if old or is_own:
            yield step_for(old, new, is_carried=bool(new and not is_own))
