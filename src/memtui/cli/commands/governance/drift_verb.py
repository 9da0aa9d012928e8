import click

from memtui.cli.comparison import comparison_shape, print_comparison
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_json, say
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.compare import comparison_of
from memtui.queries.governance.policy_changes import drift_since
from memtui.text.display import counted, visible_line


@verb(HelpGroup.AUDIT, "memtui drift --since 30d")
@click.option(
    "--since",
    default="30d",
    metavar="WHEN",
    help="A git ref, a date, or a time ago such as 12h, 3d or 2w. By default 30d.",
)
@json_option
def drift_verb(since: str, as_json: bool) -> None:
    """Show how policy has changed since a date or a git ref.

    It adds up all changes to each policy, and points out those that make a rule weaker.
    """
    snapshot = open_store().snapshot
    drift = drift_since(snapshot, since)
    if as_json:
        changes = [
            {
                "id": change.id.partition(":")[2],
                "title": change.title,
                "path": change.path,
                "event": change.event,
                "steps": drift.steps[change.id],
                **comparison_shape(comparison_of(snapshot, change)),
            }
            for change in drift.changes
        ]
        print_json({"basis": drift.basis, "changes": changes})
        return
    say(f"{counted(len(drift.changes), 'change')} to policy since {drift.basis}.")
    for change in drift.changes:
        say("\n" + visible_line(f"{change.event}: {change.title} ({change.path})"), "yellow")
        for step in drift.steps[change.id]:
            say(f"  {visible_line(step)}")
        print_comparison(comparison_of(snapshot, change))
