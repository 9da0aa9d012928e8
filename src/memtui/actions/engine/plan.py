"""From an intent to a Plan: the Change, its checklist, and its effect on what agents get.

What only an audited Change needs is imported where it is used, so that an agent's note does not wait for it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, field, replace
from typing import TYPE_CHECKING, ClassVar

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.hard_links import HARD_LINK, about_hard_links
from memtui.actions.engine.privacy import PUBLISHES, UNSHARES, Privacy, check_privacy, mark_private
from memtui.actions.engine.regions import GENERATED, region_checks
from memtui.actions.engine.staging import Regenerate, Staging
from memtui.actions.engine.workstream_typos import NEW_WORKSTREAM, typo_warnings
from memtui.errors import Blocked, Refused, Stale
from memtui.frozen import frozen
from memtui.layouts.file_reader import is_generated_file
from memtui.model.change import Actor, Change, Check, Edit, Verdict
from memtui.model.memory import Memory
from memtui.model.ports import Unreadable
from memtui.model.snapshot import Snapshot
from memtui.text.frontmatter import UnsafeEdit
from memtui.text.secrets.redaction import Redaction

if TYPE_CHECKING:
    from memtui.actions.engine.budget_checks import TokenGoal
    from memtui.actions.engine.losses import Loss
    from memtui.queries.reach.budget_shifts import BudgetShift
    from memtui.queries.reach.effect import Effect


@frozen
class Outcome:
    """What a planner says about the Change that it has staged."""

    summary: str
    reason: str = ""
    _: KW_ONLY
    audit_name: str = ""
    """Needed only to choose one of the `other_names` that the intent declares."""
    created: str = ""
    """The id of a new memory, proposal or work item."""
    existing: Memory | None = None
    """The memory that made a new one unnecessary."""
    goals: Sequence["TokenGoal"] = ()
    is_automatic: bool = False
    """memtui chose what to change, and no person did. Such a plan is refused if it loses anything."""
    chosen: Sequence[Memory] = ()
    """In an automatic plan, what a person has chosen to move, which may therefore be lost."""
    chosen_files: frozenset[str] = frozenset()
    """The same for whole files, which need not be memories."""
    was_chosen_before: bool = False
    """`chosen` is text that a person has retired already, so its loss needs no preview."""
    # The rest go into the Change as they are, and are described there.
    scope: str = ""
    voids: tuple[str, ...] = ()
    purges: Redaction = field(default_factory=Redaction, repr=False)
    worktree: str = ""
    note: tuple[str, str] | None = None


class Intent(ABC):
    """What someone wants done. It is planned once to be shown, and again under the lock to be applied."""

    audit: ClassVar[AuditAction]
    open_to_agents: ClassVar[bool] = False
    """An agent may do it too. It then gets no audit entry, and only `items_to_read` are read for it."""
    skips_audit: ClassVar[bool] = False
    """Even for a person, it needs no audit entry, no lock and no reading of the whole store."""
    needs_lock: ClassVar[bool] = False
    """It rewrites a file that others may be rewriting, so even an agent needs the lock for it."""

    def is_unaudited(self, actor: Actor) -> bool:
        return actor.is_agent or self.skips_audit

    @property
    def items_to_read(self) -> tuple[str, ...] | None:
        """The ids that `stage` looks up, for when it is not audited. None reads the whole store."""
        return ()

    @abstractmethod
    def stage(self, staging: Staging) -> Outcome:
        """Stage the Change, even if a gate blocks it. Raise a MemtuiError if there is nothing to show."""


@frozen
class Plan:
    intent: Intent
    change: Change
    checks: tuple[Check, ...]
    effects: tuple["Effect", ...] | None
    """One for each profile that changes. None if the store was not read whole, as for an agent's note."""
    reviewed: tuple[str, ...]
    """Hashes of what the person reviews. If a second plan has other hashes, it must be shown again."""
    needs_confirmation: bool
    asks_for: frozenset[str]
    """The inputs that matter for this plan, for a front to offer."""
    created: str = ""
    destinations: tuple[str, ...] = ()
    existing: Memory | None = None
    real_paths: Mapping[str, str] = field(default_factory=dict)
    """The real path of each changed file that is in another repository."""
    shown_first: frozenset[str] = frozenset()
    is_loss_expected: bool = False
    """It loses only what a person has retired already."""

    @property
    def blockers(self) -> list[Check]:
        return [check for check in self.checks if check.verdict is Verdict.BLOCKED]

    @property
    def warnings(self) -> list[Check]:
        return [check for check in self.checks if check.verdict is Verdict.WARNING]

    @property
    def must_be_seen(self) -> bool:
        """Whether a front must show a preview, even for an action that one key normally applies."""
        has_new_loss = self.loses_rule and not self.is_loss_expected
        return self.needs_confirmation or has_new_loss or bool(self.blockers) or bool(self.surprises)

    @property
    def loses_rule(self) -> bool:
        return any(effect.loses_rule for effect in self.effects or ())

    @property
    def shifts(self) -> list["BudgetShift"]:
        if not self.effects:
            return []
        from memtui.queries.reach.budget_shifts import budget_shifts

        return budget_shifts(self.effects)

    @property
    def surprises(self) -> list[Check]:
        """The warnings that a person must see before the change is made, whatever the verb."""
        names = (PUBLISHES, UNSHARES, NEW_WORKSTREAM, HARD_LINK, GENERATED)
        return [check for check in self.warnings if check.name in names]

    @property
    def publishes_private_text(self) -> bool:
        return any(check.name == PUBLISHES for check in self.warnings)

    @property
    def shown_edits(self) -> list[Edit]:
        """The edits for a preview. A file in another repository has its real path, and archives come last."""
        edits = sorted(
            self.change.edits, key=lambda edit: (edit.path not in self.shown_first, "archive" in edit.path)
        )
        return [
            replace(edit, path=self.real_paths[edit.path]) if edit.path in self.real_paths else edit
            for edit in edits
        ]

    @property
    def is_empty(self) -> bool:
        change = self.change
        writes = change.edits or change.worktree or change.note or change.purges
        records = change.subjects or change.scope or change.undoes or change.attestations
        return not (writes or records or self.blockers)

    def require_clear(self) -> None:
        """Raise an error that lists the blockers, if there are any."""
        if not self.blockers:
            return
        message = "\n".join(str(check) for check in self.blockers)
        if any(check.name == gates.CHANGED for check in self.blockers):
            raise Stale(message)
        raise Blocked(message)


def make_plan(intent: Intent, snapshot: Snapshot, actor: Actor) -> Plan:
    """Work out all that an intent would do. Nothing is written."""
    staging = Staging(snapshot, actor)
    outcome, after = stage_through_gates(intent, staging)
    effects = None
    is_loss_expected = False
    if after:
        effects = effects_of(staging, outcome, after)
        _check_store(intent, staging, outcome, after, effects)
        is_loss_expected = outcome.was_chosen_before and not losses_of(staging, outcome, after, effects)
    edits = staging.workspace.edits()
    privacy = _check_edits(intent, staging, edits)
    change = _build_change(intent, staging, outcome, edits, privacy)

    staged = staging.staged
    asks_for = staged.offered_options | {check.needs for check in staged.checks}
    if any(check.overridable for check in staged.checks):
        asks_for.add("override")
    real_paths = {edit.path: snapshot.context.machine.real_path(edit.path) for edit in edits}
    return Plan(
        intent=intent,
        change=change,
        checks=tuple(staged.checks),
        effects=effects,
        reviewed=tuple(staged.reviewed),
        needs_confirmation=staged.needs_confirmation or bool(change.overrides),
        asks_for=frozenset(asks_for),
        created=outcome.created,
        destinations=staged.destinations,
        existing=outcome.existing,
        shown_first=frozenset(staged.shown_first),
        is_loss_expected=is_loss_expected,
        real_paths={path: real for path, real in real_paths.items() if real != path},
    )


def checklist_of(intent: Intent, snapshot: Snapshot, actor: Actor) -> tuple[Check, ...]:
    """Return the checks that `make_plan` would, without working out what only its preview needs."""
    staging = Staging(snapshot, actor)
    outcome, after = stage_through_gates(intent, staging)
    if after:
        effects = effects_of(staging, outcome, after) if outcome.is_automatic else ()
        _check_store(intent, staging, outcome, after, effects)
    _check_edits(intent, staging, staging.workspace.edits())
    return tuple(staging.staged.checks)


def effects_of(staging: Staging, outcome: Outcome, after: Snapshot) -> tuple["Effect", ...]:
    from memtui.queries.reach.effect import effect_between

    paths = [edit.path for edit in staging.workspace.edits()]
    with _as_refusals(staging.base):
        return tuple(effect_between(staging.base, after, paths, [goal.profile for goal in outcome.goals]))


def losses_of(
    staging: Staging, outcome: Outcome, after: Snapshot, effects: Sequence["Effect"]
) -> list["Loss"]:
    """List what the Change loses, apart from what a person has chosen."""
    from memtui.actions.engine.losses import find_losses

    return find_losses(effects, staging.base, after, outcome.chosen, outcome.chosen_files)


def _check_store(
    intent: Intent, staging: Staging, outcome: Outcome, after: Snapshot, effects: Sequence["Effect"]
) -> None:
    """Check the store as it would be. Only an automatic Change needs the `effects`."""
    from memtui.actions.engine.budget_checks import budget_checks
    from memtui.actions.engine.losses import loss_gate
    from memtui.actions.engine.retiring import stage_retirements
    from memtui.actions.engine.warnings import about_unread_policies

    paths = [edit.path for edit in staging.workspace.edits()]
    with _as_refusals(staging.base):
        stage_retirements(staging, after, outcome.audit_name or intent.audit.name, paths)
        staging.check(budget_checks(staging, after, outcome.goals))
        staging.check(about_unread_policies(staging, after))
        if outcome.is_automatic:
            staging.check(loss_gate(losses_of(staging, outcome, after, effects)))


def _check_edits(intent: Intent, staging: Staging, edits: Sequence[Edit]) -> Privacy | None:
    staging.check(typo_warnings(staging))
    staging.check(about_hard_links(staging, edits))
    return check_privacy(staging, edits, is_audited=not intent.is_unaudited(staging.actor))


def stage_through_gates(intent: Intent, staging: Staging) -> tuple[Outcome, Snapshot | None]:
    """Run the planner, then the gates that every Change passes.

    For an audited Change, also return the store as it would be.
    """
    if not intent.open_to_agents:
        gates.require_person(staging.actor)
    is_audited = not intent.is_unaudited(staging.actor)
    after = None
    with _as_refusals(staging.base):
        outcome = intent.stage(staging)
        if is_audited:
            from memtui.actions.engine.attestations import stage_attestations

            before, after = _update_indexes(staging)
            after = staging.completed(after)
            audit = intent.audit
            if staging.staged.has_foreign_text:  # to approve a new text is to have read it
                audit = replace(audit, is_written_by_hand=True)
            stage_attestations(staging, before, after, audit)
        edits = staging.workspace.edits()
    staging.check(gates.writing_gates(staging, edits, outcome.reason))
    staging.check(region_checks(staging, edits))
    if not is_audited:
        staging.check(gates.agent_gates(staging, edits))
    return outcome, after


def _update_indexes(staging: Staging) -> tuple[Snapshot, Snapshot]:
    """Let each layout bring its index up to date, and return the store before and after the Change."""
    from memtui.actions.engine.relinking import stage_relinking
    from memtui.actions.engine.restored_entries import stage_restored_entries

    stage_relinking(staging)
    stage_restored_entries(staging)
    before, after = staging.before_and_after()
    if staging.staged.regenerate is Regenerate.NONE:
        return before, after
    texts = {path: staging.workspace.read(path) for path in staging.workspace.touched}
    for layout in staging.layouts:
        new_memories = after.memories_of(layout.name)
        layout.finish(before.memories_of(layout.name), new_memories, staging.workspace)
        if staging.staged.regenerate is Regenerate.ALL:
            layout.regenerate(new_memories, staging.workspace)
    # A generated index is made from the memories, so only a change to any other must be read back.
    written = [
        path for path in staging.workspace.touched if staging.workspace.read(path) is not texts.get(path)
    ]
    if not all(is_generated_file(staging.layouts, path) for path in written):
        return staging.before_and_after()
    return before, after


@contextmanager
def _as_refusals(snapshot: Snapshot) -> Iterator[None]:
    """Turn a file that cannot be read or safely edited into a refusal."""
    try:
        yield
    except Unreadable as error:
        raise Refused(str(error)) from None
    except UnsafeEdit as error:
        broken_headers = [str(finding) for finding in snapshot.findings if finding.rule == "bad-frontmatter"]
        raise Refused("\n".join([str(error), *broken_headers])) from None


def _build_change(
    intent: Intent, staging: Staging, outcome: Outcome, edits: Sequence[Edit], privacy: Privacy | None
) -> Change:
    action = outcome.audit_name or intent.audit.name
    assert action in intent.audit.names
    entry = staging.entry
    overrides = [check.name for check in staging.staged.checks if check.verdict is Verdict.OVERRIDDEN]
    summary = outcome.summary
    if staging.staged.drafted_by:
        summary += f" (model-drafted by {', '.join(staging.staged.drafted_by)})"
    kept = []
    if privacy:
        edits = mark_private(staging, edits, privacy)
        kept = mark_private(staging, entry.kept.values(), privacy)
    return Change(
        action=action,
        summary=summary,
        edits=tuple(edits),
        subjects=tuple(entry.subjects),
        reason=outcome.reason.strip(),
        overrides=tuple(dict.fromkeys(overrides)),
        undoes=entry.undoes.id if entry.undoes else "",
        prune=entry.undoes.folders if entry.undoes else (),
        scope=outcome.scope,
        private_paths=privacy.paths if privacy else frozenset(),
        is_private=privacy is not None and privacy.is_whole and not outcome.voids,
        kept=tuple(kept),
        attestations=tuple(entry.attestations),
        signers=entry.signers,
        voids=outcome.voids,
        purges=outcome.purges,
        worktree=outcome.worktree,
        note=outcome.note,
    )
