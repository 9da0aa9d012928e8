"""What every writing verb does with its intent: show it, ask, apply it and report."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from memtui.actions.engine.plan import Intent, Plan
from memtui.cli.asking import confirm
from memtui.cli.output import print_diff, print_json, print_table, say, warn
from memtui.cli.shapes import checklist_shape
from memtui.curator.curator import Curator
from memtui.curator.environment import has_terminal
from memtui.errors import Refused
from memtui.model.change import Verdict, masked_diff
from memtui.model.profile import describe_shifts
from memtui.text.display import visible_line

_FLAGS = {
    "workstream": "--workstream NAME",
    "sources": "--source SOURCE",
    "why": "--why TEXT or --reason TEXT",
    "enforced_by": "--enforced-by PATH",
    "reason": "--reason TEXT",
    "partial": "--partial to move what can be moved",
    "cause": "--cause TEXT",
    "rule": "--rule TEXT",
    "recheck": "--recheck TEXT",
    "expires": "--expires DATE or --review DATE",
    "expect": "--expect HASH, with the hash that `memtui show` prints for the proposal",
}


@dataclass(frozen=True)
class WriteFlags:
    as_json: bool
    dry_run: bool
    yes: bool


def perform(
    curator: Curator,
    intent: Intent,
    flags: WriteFlags,
    asks: bool = True,
    extra: Mapping[str, object] = {},
    table: Sequence[Sequence[object]] = (),
) -> None:
    """`extra` goes into the JSON, and `table` is printed in its place."""
    plan = curator.plan(intent)
    if plan.existing:
        if flags.as_json:
            print_json(
                {
                    "id": plan.created,
                    "entry": None,
                    "existing": True,
                    "text": plan.existing.text,
                    **_plan_shape(plan),
                }
            )
        else:
            say(
                f"{plan.created}  {plan.change.summary}, so nothing was "
                f"written; --anyway writes it\n\n{plan.existing.body.strip()}"
            )
        return
    if plan.is_empty:
        if flags.as_json:
            print_json({"id": None, "entry": None, **_plan_shape(plan), **extra})
        else:
            for warning in plan.warnings:
                warn(f"{warning.verdict.glyph} {warning}")
            for check in plan.checks:
                if check.name == "limit":
                    say(f"{check.verdict.glyph} {check}")
            say("There is nothing to change.")
        return
    will_ask = not flags.dry_run and _must_ask(curator, plan, flags, asks)
    is_shown = (flags.dry_run and not flags.as_json) or (will_ask and has_terminal())
    if is_shown:
        _show(plan, () if flags.as_json else table, err=flags.as_json)
    _require_clear(plan)
    told = [] if is_shown or flags.as_json else plan.surprises
    for warning in told:  # before it happens, even with --yes
        warn(f"{warning.verdict.glyph} {warning}")
    if flags.dry_run:
        if flags.as_json:
            print_json({"id": None, "dry_run": True, **_plan_shape(plan), "diff": _diff(plan), **extra})
        return
    if will_ask:
        confirm(curator, "Apply?")
    applied = curator.apply(plan)
    author = curator.actor_for(intent)
    if author != curator.actor:
        warn(f"This is written as the agent {author.name}, because {author.client_variable} is set.")
    plan, entry = applied.plan, applied.entry.id if applied.entry else None
    if applied.commit_failure:
        warn(f"memtui: the change is written, but not committed. {applied.commit_failure}")
    if flags.as_json:
        print_json({"id": plan.created or entry, "entry": entry, **_plan_shape(plan), **extra})
        return
    for warning in () if is_shown else (check for check in plan.warnings if check not in told):
        warn(f"{warning.verdict.glyph} {warning}")
    print_table(() if is_shown else table)
    say(f"{plan.created or entry}  {plan.change.summary}")


def _must_ask(curator: Curator, plan: Plan, flags: WriteFlags, asks: bool) -> bool:
    if curator.actor_for(plan.intent).is_agent:
        return False
    if curator.needs_person_confirmed:
        return True
    if flags.yes:
        return False
    return asks or plan.publishes_private_text or (bool(plan.surprises) and has_terminal())


def _require_clear(plan: Plan) -> None:
    try:
        plan.require_clear()
    except Refused as error:
        flags = list(dict.fromkeys(_FLAGS[check.needs] for check in plan.blockers if check.needs in _FLAGS))
        mend = f"\nAdd {', and '.join(flags)}." if flags else ""
        if all(check.overridable for check in plan.blockers):
            mend += " Or, as an owner: --override --reason TEXT."
        raise type(error)(f"{error}{mend}") from None


def _diff(plan: Plan) -> str:
    return "".join(masked_diff(edit).unified() for edit in plan.shown_edits)


def _plan_shape(plan: Plan) -> dict[str, object]:
    return {
        "action": plan.change.action,
        "summary": plan.change.summary,
        "subjects": [asdict(subject) for subject in plan.change.subjects],
        "files": [edit.path for edit in plan.change.edits],
        "real_paths": plan.real_paths,
        "destinations": plan.destinations,
        "budget": [asdict(shift) for shift in plan.shifts],
        **checklist_shape(plan.checks),
    }


def _show(plan: Plan, table: Sequence[Sequence[object]], err: bool) -> None:
    print_diff(_diff(plan), err)
    print_table(table)
    say(f"\n{plan.change.summary}", err=err)
    for check in plan.checks:
        say(f"  {check.verdict.glyph} {check}", None if check.verdict is Verdict.MET else "yellow", err)
    if len(plan.destinations) > 1:
        say(f"  places, for --into: {', '.join(plan.destinations)}", err=err)
    for line in describe_shifts(plan.shifts, most=20):
        say(f"  budget: {visible_line(line)}", err=err)
