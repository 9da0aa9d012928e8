"""What every writing verb does with its intent: show it, ask, apply it and report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from memtui.actions.engine.plan import Intent, Plan
from memtui.actions.engine.shared_warnings import merged
from memtui.cli.asking import confirm
from memtui.cli.options import WriteFlags
from memtui.cli.output import print_json, print_table, say, warn
from memtui.cli.preview import print_effect, print_preview
from memtui.cli.shapes import Shape, checklist_shape
from memtui.curator.curator import Curator
from memtui.curator.environment import has_terminal
from memtui.errors import Refused
from memtui.model.change import Check, masked_diff
from memtui.model.memory import Memory

if TYPE_CHECKING:
    from memtui.queries.reach.effect import Effect, Shift

_FLAG_FOR_NEED = {
    "workstream": "--workstream NAME",
    "sources": "--source SOURCE",
    "why": "--why TEXT or --reason TEXT",
    "enforced_by": "--enforced-by PATH",
    "reason": "--reason TEXT",
    "partial": "--partial to move what can be moved",
    "when": "--when TEXT",
    "cause": "--cause TEXT",
    "rule": "--rule TEXT",
    "recheck": "--recheck TEXT",
    "expires": "--expires DATE or --review DATE",
    "expect": "--expect HASH, with the hash that `memtui show` prints for the proposal",
}
"""The flag that gives a blocked check what it needs."""


def perform(
    curator: Curator,
    intent: Intent,
    flags: WriteFlags,
    ask_first: bool = True,
    extra_json: Mapping[str, object] = {},
    table: Sequence[Sequence[object]] = (),
) -> None:
    """Plan the intent, ask the person if that is needed, apply it, and print the result.

    `extra_json` is added to the JSON output, and `table` to the text output.
    """
    plan = curator.plan(intent)
    if plan.existing:
        _report_duplicate(plan, plan.existing, flags)
    elif plan.is_empty:
        _report_no_change(plan, flags, extra_json)
    elif flags.dry_run:
        _report_dry_run(plan, flags, extra_json, table)
    else:
        _ask_and_apply(curator, plan, flags, ask_first, extra_json, table)


def _report_duplicate(plan: Plan, existing: Memory, flags: WriteFlags) -> None:
    if flags.as_json:
        print_json(
            {"id": plan.created, "entry": None, "existing": True, "text": existing.text, **_plan_shape(plan)}
        )
    else:
        say(f"{plan.created}  {plan.change.summary}, so nothing was written; --anyway writes it")
        say(f"\n{existing.body.strip()}")


def _report_no_change(plan: Plan, flags: WriteFlags, extra_json: Mapping[str, object]) -> None:
    if flags.as_json:
        print_json({"id": None, "entry": None, **_plan_shape(plan), **extra_json})
        return
    _print_warnings(plan.warnings)
    for check in plan.checks:
        if check.name == "limit":
            say(f"{check.verdict.glyph} {check}")
    say("There is nothing to change.")


def _report_dry_run(
    plan: Plan, flags: WriteFlags, extra_json: Mapping[str, object], table: Sequence[Sequence[object]]
) -> None:
    if not flags.as_json:
        print_preview(plan, table)
    _require_no_blockers(plan)
    if flags.as_json:
        print_json(
            {"id": None, "dry_run": True, **_plan_shape(plan), "diff": format_diff(plan), **extra_json}
        )


def _ask_and_apply(
    curator: Curator,
    plan: Plan,
    flags: WriteFlags,
    ask_first: bool,
    extra_json: Mapping[str, object],
    table: Sequence[Sequence[object]],
) -> None:
    must_ask = _must_ask(curator, plan, flags, ask_first)
    has_preview = must_ask and has_terminal()
    if has_preview:
        print_preview(plan, table, err=flags.as_json)  # standard output must hold nothing but the JSON
    _require_no_blockers(plan)
    if not has_preview and not flags.as_json:
        # These come before the change, even with --yes.
        if any(effect.lost or effect.deferred for effect in plan.effects or ()):
            print_effect(plan, err=True)
        _print_warnings(plan.surprises)
    if must_ask:
        confirm(curator, "A rule is lost. Apply?" if plan.loses_rule else "Apply?")

    applied = curator.apply(plan)
    author = curator.actor_for(plan.intent)
    if author != curator.actor:
        warn(f"This is written as the agent {author.name}, because {author.client_variable} is set.")
    if applied.commit_failure:
        warn(f"memtui: the change is written, but not committed. {applied.commit_failure}")

    entry_id = applied.entry.id if applied.entry else None
    new_id = applied.plan.created or entry_id
    if flags.as_json:
        print_json({"id": new_id, "entry": entry_id, **_plan_shape(applied.plan), **extra_json})
        return
    if not has_preview:
        _print_warnings(check for check in applied.plan.warnings if check not in plan.surprises)
        print_table(table)
    say(f"{new_id}  {applied.plan.change.summary}")


def _must_ask(curator: Curator, plan: Plan, flags: WriteFlags, ask_first: bool) -> bool:
    if curator.actor_for(plan.intent).is_agent:
        return False
    if curator.needs_person_confirmed:
        return True
    if flags.yes:
        return False
    if ask_first or plan.publishes_private_text:
        return True
    return (plan.loses_rule or bool(plan.surprises)) and has_terminal()


def _require_no_blockers(plan: Plan) -> None:
    """Refuse a blocked plan, and name the flags that would unblock it."""
    try:
        plan.require_clear()
    except Refused as error:
        message = str(error)
        helpful_flags = [
            _FLAG_FOR_NEED[check.needs] for check in plan.blockers if check.needs in _FLAG_FOR_NEED
        ]
        if helpful_flags:
            message += f"\nAdd {', and '.join(dict.fromkeys(helpful_flags))}."
        if all(check.overridable for check in plan.blockers):
            message += " Or, as an owner: --override --reason TEXT."
        raise type(error)(message) from None


def format_diff(plan: Plan) -> str:
    """Return the plan's edits as a unified diff, with secrets masked."""
    return "".join(masked_diff(edit).unified() for edit in plan.shown_edits)


def _plan_shape(plan: Plan) -> Shape:
    return {
        "action": plan.change.action,
        "summary": plan.change.summary,
        "subjects": [asdict(subject) for subject in plan.change.subjects],
        "files": [edit.path for edit in plan.change.edits],
        "real_paths": plan.real_paths,
        "destinations": plan.destinations,
        "budget": [asdict(shift) for shift in plan.shifts],
        "effect": [_effect_shape(effect) for effect in plan.effects or ()],
        **checklist_shape(plan.checks),
    }


def _effect_shape(effect: "Effect") -> Shape:
    return {
        "profile": effect.profile,
        "tokens_before": effect.tokens_before,
        "tokens_after": effect.tokens_after,
        "lost": [_shift_shape(shift) for shift in effect.lost],
        "deferred": [_shift_shape(shift) for shift in effect.deferred],
        "gained": [_shift_shape(shift) for shift in effect.gained],
    }


def _shift_shape(shift: "Shift") -> Shape:
    return {
        "path": shift.path,
        "line": shift.line,
        "text": shift.passage.text,
        "is_rule": shift.is_rule,
        "reach_before": shift.before,
        "reach_after": shift.after,
    }


def _print_warnings(warnings: Iterable[Check]) -> None:
    for warning in merged(warnings):
        warn(f"{warning.verdict.glyph} {warning}")
