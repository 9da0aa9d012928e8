import click

from memtui.cli.options import json_option
from memtui.cli.output import print_json, print_table, warn
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import UsageError


@verb(HelpGroup.SETUP, "memtui keys approve ctrl+y")
@click.argument("action_name", metavar="[ACTION]", required=False)
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--reset", is_flag=True, help="Give ACTION its default keys again.")
@json_option
def keys_verb(action_name: str | None, keys: tuple[str, ...], reset: bool, as_json: bool) -> None:
    """List the app's keys, or change the keys of an action."""
    from memtui.ui.keymap import action_table, rebind  # late: it imports Textual

    if action_name and reset:
        rebind(action_name, None)
    elif action_name and keys:
        rebind(action_name, " ".join(keys))
    table, problems = action_table()
    for problem in problems:
        warn(problem)
    if (action_name and action_name not in table) or (reset and not action_name):
        raise UsageError("name an action; `memtui keys` lists them")

    actions = [table[action_name]] if action_name else table.values()
    if as_json:
        shapes = [
            {
                "action": action.name,
                "keys": action.key_names,
                "description": action.description,
                "views": action.views,
            }
            for action in actions
        ]
        print_json(shapes)
    else:
        print_table(
            (action.name, " ".join(action.key_names), action.description, action.scope) for action in actions
        )
