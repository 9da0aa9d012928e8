"""Warnings. They inform the reviewer, and never block."""

from collections.abc import Iterator, Sequence

from memtui.actions.engine.staging import Staging
from memtui.model.change import Check, Edit, Verdict
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.profile import BudgetShift
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.profiles import newly_cut
from memtui.queries.governance.content_checks import find_hidden_text, find_loosening
from memtui.queries.governance.loosening import loosenings
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.similarity.duplicates import nearest_duplicate
from memtui.queries.similarity.scores import most_alike
from memtui.queries.similarity.statements import lead_of, rules_in_force, statements_in
from memtui.text.content import first_undecodable
from memtui.text.display import counted, quoted, shorten, some_of
from memtui.text.frontmatter import read_header

HARD_LINK = "hard-link"
RISKS = ("secret", "loosens", "conflict", "hidden-text")


def _warning(name: str, message: str) -> Check:
    return Check(name, Verdict.WARNING, message)


def about_wording(memory: Memory) -> Iterator[Check]:
    if hidden := find_hidden_text(memory.text):
        yield _warning("hidden-text", f"line {memory.line + hidden.line} holds {hidden.what}")
    if line := first_undecodable(memory.text):
        yield _warning("encoding", f"line {memory.line + line - 1} holds a byte that is not UTF-8")
    if loosening := find_loosening(memory.text):
        yield _warning("loosens", f'line {memory.line + loosening.line} says "{loosening.what}"')


def about_text(snapshot: Snapshot, memory: Memory, replacing: Sequence[Memory] = ()) -> Iterator[Check]:
    yield from about_wording(memory)
    for old in replacing:
        if old.layer is Layer.POLICY:
            yield from (_warning("loosens", what) for what in loosenings(old.body, memory.body))
    if memory.doubted:
        yield _warning(
            "doubted", f"it has failed {counted(memory.failures, 'time')}; confirm it if it is still true"
        )
    known = {memory.ref, *(old.ref for old in replacing)}
    rulings = rules_in_force(snapshot)
    clashes = (other for own in statements_in(memory) for other, _ in rulings.clashes(own.statement))
    if rule := next((other for other in clashes if other.memory.ref not in known), None):
        place, text = f"{rule.memory.path}:{rule.line}", quoted(rule.statement.text, 90)
        yield _warning("conflict", f"{place} is {rule.memory.layer}, and says {text}")


def about_likeness(snapshot: Snapshot, memory: Memory, replacing: Sequence[Memory] = ()) -> Iterator[Check]:
    known = {memory.ref, *(old.ref for old in replacing)}
    others = [other for other in snapshot.memories if other.ref not in known]
    in_use = [o for o in others if o.status is Status.ACTIVE and o.layer.rank > Layer.SCRATCH.rank]
    if found := nearest_duplicate(memory, in_use):
        other, likeness = found
        yield _warning(
            "duplicate", f'{likeness}% like "{shorten(other.title, 60)}" ({other.path}:{other.line})'
        )
    elif said := next(
        (s for s in rules_in_force(snapshot).repeat_of(lead_of(memory)) if s.memory.ref not in known), None
    ):
        text = quoted(said.statement.text, 90)
        yield _warning("duplicate", f"{said.memory.path}:{said.line} already says it: {text}")
    lineage = lineage_of(snapshot)
    superseded = [other for other in others if other.status is Status.SUPERSEDED]
    if found := nearest_duplicate(memory, superseded):
        other, likeness = found
        latest = lineage.latest(other)
        if known.isdisjoint(later.ref for later in latest):
            by = f' by "{shorten(latest[0].title, 60)}"' if latest else ""
            yield _warning(
                "superseded", f'{likeness}% like "{shorten(other.title, 60)}", which was superseded{by}'
            )
    yield from _about_rejections(snapshot, memory)


def _about_rejections(snapshot: Snapshot, memory: Memory) -> Iterator[Check]:
    log = snapshot.context.audit
    rejected = [
        (entry, text[read_header(text).body_start :])
        for entry in reversed(log.in_effect)
        if entry.action == "reject"
        for subject in entry.subjects
        if (text := log.text_of(subject.text_sha256))
    ]
    if found := most_alike(memory.body, [body for _, body in rejected]):
        entry = rejected[found[0]][0]
        ruling = f"{entry.actor_name} rejected on {entry.time:%Y-%m-%d}" + (
            entry.reason and f": {entry.reason}"
        )
        yield _warning("rejected", f"{found[1]}% like a proposal that {ruling}")


def about_loading(staging: Staging, after: Snapshot, shifts: Sequence[BudgetShift]) -> Iterator[Check]:
    over = [shift for shift in shifts if shift.after > max(shift.limit, shift.before)]
    if over:
        who = over[0].profile + (f" and {counted(len(over) - 1, 'other')}" if over[1:] else "")
        yield _warning("over-budget", who)
    earlier = {profile.name: profile for profile in staging.base.profiles}
    for profile in after.profiles:
        if pushed := newly_cut(after, earlier.get(profile.name, profile), profile):
            names = some_of([f'"{shorten(name, 60)}"' for name in pushed])
            yield _warning("truncated", f"{names} would fall past the cut of {profile.name}")
            break
    for old, new in staging.moves:
        had = {profile.name for profile in staging.base.profiles if profile.loads(old.path)}
        lost = sorted(had - {profile.name for profile in after.profiles if profile.loads(new.path)})
        if lost and new.layer.rank > old.layer.rank and not old.is_fixed_in_place:
            who = lost[0] + (f" and {counted(len(lost) - 1, 'other')}" if lost[1:] else "")
            yield _warning("stops-loading", f"{who} would no longer load it at start-up")
        if new.expires and new.layer is not Layer.SCRATCH and not new.is_archived:
            yield _warning("expires", f"its header says that it expires on {new.expires}")
    for edit in staging.workspace.edits():
        before = edit.before.content if edit.before else ""
        if edit.after and len(edit.after.content) > len(before) and not staging.undoes:
            for layout in staging.layouts:
                yield from (
                    _warning("size", text) for text in layout.size_warnings(edit.path, before, edit.after)
                )


def about_hard_links(staging: Staging, edits: Sequence[Edit]) -> Iterator[Check]:
    """Warn of each hard link that the change breaks. An append is made in place, and breaks none."""
    for edit in edits:
        if edit.before is None or not staging.workspace.other_names(edit.path):
            continue
        if edit.after and edit.after.content.startswith(edit.before.content):
            continue
        yield _warning(
            HARD_LINK,
            f"{edit.path} is hard-linked, and this breaks the link: its other name keeps the old text. "
            "To keep the two the same, use a symbolic link",
        )
