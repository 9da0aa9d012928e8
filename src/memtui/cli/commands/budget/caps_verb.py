from dataclasses import asdict

from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_json, print_table
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.caps import CAPS, cap_named


@verb(HelpGroup.BUDGET, "memtui caps")
@json_option
def caps_verb(as_json: bool) -> None:
    """List each tool's size limits and their sources."""
    snapshot = open_store().snapshot
    in_use = {cap.name: cap for profile in snapshot.profiles for cap in profile.caps}
    caps = [in_use.get(name) or cap_named(name, snapshot.context.config.caps) for name in CAPS]
    if as_json:
        print_json([asdict(cap) for cap in caps])
    else:
        print_table((cap.name, cap.amount, cap.unit, cap.basis) for cap in caps)
