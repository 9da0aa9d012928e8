from dataclasses import asdict

from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_json, print_table
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.budget.caps import caps_in_force


@verb(HelpGroup.BUDGET, "memtui caps")
@json_option
def caps_verb(as_json: bool) -> None:
    """List each tool's size limits and their sources."""
    caps = caps_in_force(open_store().snapshot)
    if as_json:
        print_json([asdict(cap) for cap in caps])
    else:
        print_table((cap.name, cap.amount, cap.unit, cap.basis) for cap in caps)
