"""From an intent to a Plan: the Change, its checklist, and its effect on the budget."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.attestations import stage_attestations
from memtui.actions.engine.privacy import PUBLISHES, UNSHARES, with_privacy
from memtui.actions.engine.staging import Staging
from memtui.actions.engine.workstream_typos import NEW_WORKSTREAM, typo_checks
from memtui.errors import Blocked, Refused, Stale
from memtui.model.change import Actor, Change, Check, Edit, Verdict
from memtui.model.memory import Memory
from memtui.model.ports import Unreadable
from memtui.model.profile import BudgetShift
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.profiles import budget_shifts
from memtui.text.display import counted, quoted
from memtui.text.frontmatter import UnsafeEdit


@dataclass(frozen=True)
class Outcome:
    """What an intent says of the work that it staged."""

    action: str
    summary: str
    reason: str = ""
    created: str = ""
    """The id of a new memory or proposal."""
    existing: Memory | None = None
    """What made a new one needless."""


class Intent(ABC):
    """What someone wants done, by name. It is planned to be shown, and again under the lock."""

    open_to_agents: ClassVar[bool] = False
    is_own_record: ClassVar[bool] = False
    """Whoever asks for it, it needs no audit entry, no lock and no reading of the store."""
    is_contested: ClassVar[bool] = False
    """An agent needs the lock for it, since it rewrites a file that another may be rewriting."""

    def is_unaudited(self, actor: Actor) -> bool:
        return actor.is_agent or self.is_own_record

    @property
    def mentions(self) -> tuple[str, ...] | None:
        """All that must be read when an agent asks for it; None for the whole store."""
        return ()

    @abstractmethod
    def stage(self, staging: Staging) -> Outcome: ...


@dataclass(frozen=True)
class Plan:
    intent: Intent
    change: Change
    checks: tuple[Check, ...]
    shifts: tuple[BudgetShift, ...]
    reviewed: tuple[str, ...]
    needs_confirmation: bool
    asks_for: frozenset[str]
    """The inputs that bear on this plan, for a front to offer."""
    moves_text: bool
    created: str = ""
    destinations: tuple[str, ...] = ()
    existing: Memory | None = None
    real_paths: Mapping[str, str] = field(default_factory=dict)
    """Where each changed file that lies in another repository really is."""

    @property
    def blockers(self) -> list[Check]:
        return [check for check in self.checks if check.verdict is Verdict.BLOCKED]

    @property
    def warnings(self) -> list[Check]:
        return [check for check in self.checks if check.verdict is Verdict.WARNING]

    @property
    def must_be_seen(self) -> bool:
        """For a front that would otherwise apply it at one key, with no preview on screen."""
        return self.needs_confirmation or bool(self.blockers) or bool(self.surprises)

    @property
    def surprises(self) -> list[Check]:
        """The warnings that a person must be given before the change is made, whatever the verb."""
        names = (PUBLISHES, UNSHARES, NEW_WORKSTREAM, warnings.HARD_LINK)
        return [check for check in self.warnings if check.name in names]

    @property
    def publishes_private_text(self) -> bool:
        return any(check.name == PUBLISHES for check in self.warnings)

    @property
    def shown_edits(self) -> list[Edit]:
        """The edits for a preview, in which a file in another repository has its real path."""
        return [
            replace(edit, path=self.real_paths[edit.path]) if edit.path in self.real_paths else edit
            for edit in self.change.edits
        ]

    @property
    def is_empty(self) -> bool:
        return not (
            self.change.edits
            or self.change.subjects
            or self.change.scope
            or self.change.undoes
            or self.change.attestations
            or self.change.worktree
            or self.change.note
            or self.change.purges
            or self.blockers
        )

    def require_clear(self) -> None:
        if self.blockers:
            error = Stale if any(check.name == gates.CHANGED for check in self.blockers) else Blocked
            raise error("\n".join(str(check) for check in self.blockers))


def make_plan(intent: Intent, snapshot: Snapshot, actor: Actor) -> Plan:
    if not intent.open_to_agents:
        gates.require_person(actor)
    staging = Staging(snapshot, actor)
    try:
        outcome = intent.stage(staging)
        shifts = () if intent.is_unaudited(actor) else _finish(staging, outcome.action)
        edits = staging.workspace.edits()
    except Unreadable as error:
        raise Refused(str(error)) from None
    except UnsafeEdit as error:
        faults = "".join(f"\n{finding}" for finding in snapshot.findings if finding.rule == "bad-frontmatter")
        raise Refused(f"{error}{faults}") from None
    staging.check(gates.writing_gates(staging, edits, outcome.reason))
    staging.check(gates.agent_gates(staging, edits) if intent.is_unaudited(actor) else ())
    staging.check(typo_checks(staging))
    staging.check(warnings.about_hard_links(staging, edits))
    privacy = with_privacy(staging, edits, is_audited=not intent.is_unaudited(actor))
    overrides = tuple(dict.fromkeys(c.name for c in staging.checks if c.verdict is Verdict.OVERRIDDEN))
    undone = staging.undoes
    change = Change(
        outcome.action,
        outcome.summary,
        tuple(privacy.edits),
        tuple(staging.subjects),
        outcome.reason.strip(),
        overrides,
        undone.id if undone else "",
        undone.folders if undone else (),
        staging.scope,
        privacy.paths,
        tuple(privacy.kept),
        tuple(staging.attestations),
        **staging.extras,
    )
    asks_for = staging.offers | {check.needs for check in staging.checks}
    asks_for |= {"override" for check in staging.checks if check.overridable}
    confirm = staging.needs_confirmation or bool(overrides)
    real_paths = {edit.path: snapshot.context.machine.real_path(edit.path) for edit in edits}
    return Plan(
        intent,
        change,
        tuple(staging.checks),
        shifts,
        tuple(staging.reviewed),
        confirm,
        frozenset(asks_for),
        bool(staging.moves),
        outcome.created,
        staging.destinations,
        outcome.existing,
        real_paths={path: real for path, real in real_paths.items() if real != path},
    )


def _finish(staging: Staging, action: str) -> tuple[BudgetShift, ...]:
    """Update the generated files, and weigh the whole."""
    before, after = staging.base, staging.snapshot()
    for layout in staging.layouts if staging.regenerate else ():
        old, new = ([m for m in snapshot.memories if m.layout == layout.name] for snapshot in (before, after))
        layout.finish(old, new, staging.workspace)
        if staging.refreshes_all:
            layout.regenerate(new, staging.workspace)
    if any(not layout.is_primary for layout in staging.layouts):  # their indexes are read, not generated
        after = staging.snapshot()
    stage_attestations(staging, after, action)
    shifts = budget_shifts(before, after, staging.moves)
    staging.check(warnings.about_loading(staging, after, shifts))
    if staging.aim:
        staging.check([gates.limit_gate(after, *staging.aim)])
    return tuple(shifts)


def named(titles: Sequence[str], noun: str, plural: str = "") -> str:
    return quoted(titles[0]) if len(titles) == 1 else counted(len(titles), noun, plural)
