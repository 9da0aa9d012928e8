"""Warnings. They inform the reviewer, and never block."""

from collections.abc import Collection, Iterator, Sequence

from memtui.actions.staging import Staging
from memtui.insight.hazards import find_hidden_text, find_loosening
from memtui.insight.similarity import contradiction, nearest_duplicate
from memtui.model.change import Check, Edit, Verdict
from memtui.model.config import AUDIT, HELD, LOCAL
from memtui.model.memory import Layer, Memory, Status
from memtui.model.profile import BudgetShift
from memtui.model.snapshot import Snapshot
from memtui.model.text import counted, first_undecodable, one_line, shorten

RISKS = ("secret", "loosens", "conflict", "hidden-text")


def _warning(name: str, message: str) -> Check:
    return Check(name, Verdict.WARNING, message)


def about_text(snapshot: Snapshot, memory: Memory) -> Iterator[Check]:
    if hidden := find_hidden_text(memory.text):
        yield _warning("hidden-text", f"line {memory.line + hidden.line} holds {hidden.what}")
    if line := first_undecodable(memory.text):
        yield _warning("encoding", f"line {memory.line + line - 1} holds a byte that is not UTF-8")
    if loosening := find_loosening(memory.text):
        yield _warning("loosens", f'line {memory.line + loosening.line} says "{loosening.what}"')
    if found := contradiction(memory, (rule for rule in snapshot.policies if rule.ref != memory.ref)):
        rule, sentence = found
        yield _warning("conflict", f'{rule.path} is policy, and says "{shorten(one_line(sentence), 90)}"')


def about_likeness(snapshot: Snapshot, memory: Memory) -> Iterator[Check]:
    others = [
        other
        for other in snapshot.memories
        if other.status is Status.ACTIVE and other.layer.rank > Layer.SCRATCH.rank and other.ref != memory.ref
    ]
    if found := nearest_duplicate(memory, others):
        other, likeness = found
        yield _warning(
            "duplicate", f'{likeness}% like "{shorten(other.title, 60)}" ({other.path}:{other.line})'
        )


def about_loading(staging: Staging, after: Snapshot, shifts: Sequence[BudgetShift]) -> Iterator[Check]:
    over = [shift for shift in shifts if shift.after > max(shift.limit, shift.before)]
    if over:
        who = over[0].profile + (f" and {counted(len(over) - 1, 'other')}" if over[1:] else "")
        yield _warning("over-budget", who)
    for old, new in staging.moves:
        had = {profile.name for profile in staging.base.profiles if profile.loads(old.path)}
        lost = sorted(had - {profile.name for profile in after.profiles if profile.loads(new.path)})
        if lost and new.layer.rank > old.layer.rank and not old.anchored:
            who = lost[0] + (f" and {counted(len(lost) - 1, 'other')}" if lost[1:] else "")
            yield _warning("stops-loading", f"{who} would no longer load it at start-up")
        if new.expires and new.layer is not Layer.SCRATCH:
            yield _warning("expires", f"its header says that it expires on {new.expires}")
    for edit in staging.workspace.edits():
        before = edit.before.content if edit.before else ""
        if edit.after and len(edit.after.content) > len(before) and not staging.undoes:
            for layout in staging.layouts:
                yield from (_warning("size", text) for text in layout.cautions(edit.path, before, edit.after))


def about_git(staging: Staging, edits: Sequence[Edit], ignored: Collection[str]) -> Iterator[Check]:
    for old, new in staging.moves:
        if new.path in ignored and old.path not in ignored:
            yield _warning("ignored", f"git ignores {new.path}, so the text would leave version control")
        elif old.path in ignored and new.path not in ignored and old.ref in staging.base.by_ref:
            yield _warning("private", f"git ignores {old.path}; this puts its text into the repository")
    is_tracked = any(e.path not in ignored and not e.path.startswith((HELD, LOCAL)) for e in edits)
    if is_tracked and f"{AUDIT}/entry.md" in ignored:
        yield _warning("ignored", f"git ignores {AUDIT}/, so other clones will not have this audit entry")
