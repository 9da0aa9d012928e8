"""Check what a Change does to the text that loads at start-up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.actions.engine.gates import blocked, met, warning
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.model.change import Check
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.obstacles import obstacles
from memtui.queries.budget.profiles import newly_cut
from memtui.queries.reach.profile_pairs import pair_profiles
from memtui.snapshot.profiles import profile_from
from memtui.text.display import counted, join_names, quoted

OVER_BUDGET = "over-budget"


@frozen
class TokenGoal:
    """The limit that a Change should bring a profile under."""

    profile: Profile
    """As it is before the Change, with the limit to meet."""
    may_fall_short: bool
    moves_policy: bool = False


def budget_checks(staging: Staging, after: Snapshot, goals: Sequence[TokenGoal]) -> Iterator[Check]:
    pairs = pair_profiles(staging.base, after, [goal.profile for goal in goals])
    over_budget = [pair for pair in pairs if pair.tokens_after > max(pair.limit, pair.tokens_before)]
    if over_budget:
        already_over = [pair.name for pair in over_budget if pair.tokens_before > pair.limit]
        names = _first_and_others([pair.name for pair in over_budget])
        message = f"{names} would grow, and be over the token limit"
        yield warning(OVER_BUDGET, message, cause=already_over[0] if already_over else "")
    yield from _about_truncation(staging.base, after)
    for old, new in staging.staged.moves:
        yield from _about_move(old, new, staging.base, after)
    if not staging.entry.undoes:
        yield from _about_file_sizes(staging)
    if goals:
        yield _goal_gate(after, goals)
        yield from _about_cut_policy(after, goals)


def _first_and_others(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    return f"{names[0]} and {counted(len(names) - 1, 'other')}"


def _about_truncation(before: Snapshot, after: Snapshot) -> Iterator[Check]:
    old_profiles = {profile.name: profile for profile in before.profiles}
    for profile in after.profiles:
        cut_off = newly_cut(after, old_profiles.get(profile.name, profile), profile)
        if cut_off:
            names = join_names([quoted(name, 60) for name in cut_off])
            yield warning("truncated", f"{names} would be past the point where {profile.name} stops reading")
            return


def _about_move(old: Memory, new: Memory, before: Snapshot, after: Snapshot) -> Iterator[Check]:
    loaded_before = {profile.name for profile in before.profiles if profile.loads(old.path)}
    loaded_after = {profile.name for profile in after.profiles if profile.loads(new.path)}
    lost = sorted(loaded_before - loaded_after)
    is_promotion = new.layer.rank > old.layer.rank and old.layer is not Layer.INDEX
    if lost and is_promotion and not old.is_fixed_in_place:
        yield warning("stops-loading", f"{_first_and_others(lost)} would no longer load it at start-up")
    if new.expires and new.layer is not Layer.SCRATCH and not new.is_archived:
        yield warning("expires", f"its header says that it expires on {new.expires}")


def _about_file_sizes(staging: Staging) -> Iterator[Check]:
    for edit in staging.workspace.edits():
        old_content = edit.before.content if edit.before else ""
        if not edit.after or len(edit.after.content) <= len(old_content):
            continue
        for layout in staging.layouts:
            for message in layout.write_warnings(edit.path, old_content, edit.after):
                # One that names a file is about that file, whatever is added to it.
                is_about_file = edit.path in message
                yield warning("size", message, cause=edit.path if is_about_file else "")


def _goal_gate(after: Snapshot, goals: Sequence[TokenGoal]) -> Check:
    """Report on the profile that is furthest over its limit, or nearest to it."""
    results = [(goal, _after_change(after, goal.profile)) for goal in goals]
    goal, profile = max(results, key=lambda result: result[1].tokens - result[1].limit)
    missed = [other for _, other in results if other.is_over_limit]
    if not missed:
        return met("limit", f"{profile.label} comes to {profile.tokens:,} of {profile.limit:,} tokens")
    message = f"{profile.label} would still be at {profile.tokens:,} tokens, over {profile.limit:,}"
    if len(missed) > 1:
        message += f", and {counted(len(missed) - 1, 'other')} over too"
    offer = "other policy text" if goal.moves_policy else "policy text that --include-policy would move"
    message += f". {obstacles(after, profile, offer)}"
    if goal.may_fall_short:
        return warning("limit", message, needs="partial")
    return blocked("limit", message, needs="partial")


def _about_cut_policy(after: Snapshot, goals: Sequence[TokenGoal]) -> Iterator[Check]:
    for goal in goals:
        cuts = _after_change(after, goal.profile).cut_policy
        if cuts:
            lines = counted(len(cuts), "line")
            advice = (
                "move or shorten some rules" if goal.moves_policy else "--include-policy moves policy text"
            )
            yield warning(
                "truncated", f"{goal.profile.label} would still not get {lines} of {cuts[0].path}; {advice}"
            )
            return


def _after_change(after: Snapshot, profile: Profile) -> Profile:
    changed = profile_from(after, profile.name, profile.start_folder)
    return replace(profile, files=(), cut=()) if changed is None else replace(changed, limit=profile.limit)
