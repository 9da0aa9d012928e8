"""Print what a plan would do: its effect, then its checklist, then its diff."""

from collections.abc import Sequence

from memtui.actions.engine.plan import Plan
from memtui.actions.engine.shared_warnings import merged
from memtui.cli.output import print_table, say
from memtui.model.change import Verdict, masked_diff
from memtui.text.diff import FileDiff
from memtui.text.display import visible
from memtui.text.moved_lines import MOVED, ShownDiff, with_moves_shown_once
from memtui.text.secrets.detection import masked_lines

_MOST_LISTED = 20
_MARK_COLOURS = {"+": "green", "-": "red", MOVED: "cyan"}


def print_preview(plan: Plan, table: Sequence[Sequence[object]] = (), err: bool = False) -> None:
    """Print the preview, to standard error if `err` is set."""
    say(plan.change.summary, err=err)
    print_effect(plan, err)
    for check in merged(plan.checks):
        colour = None if check.verdict is Verdict.MET else "yellow"
        say(f"  {check.verdict.glyph} {check}", colour, err)
    if len(plan.destinations) > 1:
        say(f"  places, for --into: {', '.join(plan.destinations)}", err=err)
    if table and not err:
        say()
        print_table(table)
    if plan.change.edits:
        say(err=err)
        _print_diffs([masked_diff(edit) for edit in plan.shown_edits], err)


def print_effect(plan: Plan, err: bool) -> None:
    if plan.effects is None:
        return
    from memtui.queries.reach.wording import Tone, describe_effect  # late: an agent's note has no effects

    colours = {Tone.LOSS: "yellow", Tone.RULE_LOSS: "red"}
    for tone, text in describe_effect(plan.effects, _MOST_LISTED):
        indent = "  " if tone is Tone.HEADLINE else "    "
        say(indent + visible(text), colours.get(tone), err)


def _print_diffs(diffs: Sequence[FileDiff], err: bool) -> None:
    masked = [
        ShownDiff(diff, [masked_lines(hunk.marked_lines()) for hunk in diff.hunks or ()]) for diff in diffs
    ]
    for diff, hunks in with_moves_shown_once(masked):
        old_name, new_name = diff.unified_names
        say(old_name, "red", err)
        say(new_name, "green", err)
        for hunk, lines in zip(diff.hunks or (), hunks, strict=True):
            say(hunk.header, "cyan", err)
            for mark, text in lines:
                say(f"{mark} {text}" if mark == MOVED else mark + text, _MARK_COLOURS.get(mark), err)
