"""Find the rules that readers got at an earlier time, and no longer get."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from memtui.model.layer import Layer, Status
from memtui.model.memory import is_feedback
from memtui.model.reach import Reach
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.rows import LostRule
from memtui.queries.reach.effect import Effect, Shift
from memtui.queries.reach.routes import reach_of
from memtui.queries.reach.wording import split_reworded


def lost_rules(before: Snapshot, after: Snapshot, effects: Sequence[Effect]) -> list[LostRule]:
    """List each rule once, in the order of the files. One that was moved or reworded is not lost."""
    readers_now = {profile.name for profile in after.profiles}
    superseded = {memory.title for memory in after.memories if memory.status is Status.SUPERSEDED}
    # A tool's maker replaces its own prompt at each upgrade.
    vendors = {file.path for profile in before.profiles for file in profile.files if file.is_vendors}
    found: dict[tuple[str, int, str], LostRule] = {}
    for effect in effects:
        for shift in _rules_gone(effect):
            # If a whole profile is gone, its rules are lost only if their file is gone too.
            if effect.profile not in readers_now and after.context.files.exists(shift.path):
                continue
            if shift.path in vendors or (shift.memory and shift.memory.title in superseded):
                continue
            place = (shift.path, shift.passage.start, shift.passage.text)
            if place in found:
                readers = dict.fromkeys([*found[place].readers, effect.profile])
                found[place] = replace(found[place], readers=tuple(readers))
            else:
                found[place] = LostRule(shift, (effect.profile,), _route(before, effect.profile, shift))
    return [found[place] for place in sorted(found)]


def unreached_notes(
    before: Snapshot, after: Snapshot, effects: Sequence[Effect], changed_paths: Collection[str]
) -> dict[str, set[str]]:
    """Return the unchanged notes that a reader can no longer get to, by the changed file that led there."""
    notes: dict[str, set[str]] = {}
    readers_now = {profile.name for profile in after.profiles}
    for effect in effects:
        if effect.profile not in readers_now:
            continue
        shifts = {
            shift.path: shift for shift in effect.lost if shift.memory and shift.path not in changed_paths
        }
        for path, shift in shifts.items():
            changed = [step for step in _route(before, effect.profile, shift) if step in changed_paths]
            if changed:
                notes.setdefault(changed[-1], set()).add(path)
    return notes


def _rules_gone(effect: Effect) -> list[Shift]:
    """Return the rules that are out of reach now, and those that loaded at start and are only linked."""
    rules = [shift for shift in effect.lost if _was_relied_on(shift)]
    _, gone = split_reworded(replace(effect, lost=rules))
    lowered = [shift for shift in effect.deferred if shift.before is Reach.START and _was_relied_on(shift)]
    return gone + [shift for shift in lowered if shift.after is Reach.LINKED]


def _was_relied_on(shift: Shift) -> bool:
    """Tell whether a reader relied on it. In an ordinary on-demand note, a "never" is only a remark."""
    if not shift.is_rule or shift.is_derived:
        return False
    memory = shift.memory
    if shift.before is not Reach.LINKED:
        return True
    return memory is not None and (memory.layer is Layer.POLICY or memory.is_directive or is_feedback(memory))


def _route(before: Snapshot, profile: str, shift: Shift) -> tuple[str, ...]:
    if shift.before is not Reach.LINKED:
        return (shift.path,)
    routes = reach_of(before).routes_named(profile)
    return tuple(routes.chain_to(shift.path))
