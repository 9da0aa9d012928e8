"""The verbs for a person's own set-up: theme, keys and shell completion."""

import click
from click.shell_completion import get_completion_class

from memtui.cli.flags import choice_of, json_option
from memtui.cli.output import print_json, print_table, say, warn
from memtui.curator import preferences


@click.command("theme")
@click.argument(
    "name",
    required=False,
    shell_complete=lambda _context, _option, start: [
        name for name in preferences.theme_names() if name.startswith(start)
    ],
)
@json_option
def theme_verb(name: str | None, as_json: bool) -> None:
    """List the app's themes, or choose one."""
    chosen, fault = preferences.chosen_theme() if name is None else (preferences.choose_theme(name), "")
    if fault:
        warn(fault)
    if as_json:
        print_json([{"name": one, "chosen": one == chosen.name} for one in preferences.theme_names()])
    else:
        say("\n".join(f"{'*' if one == chosen.name else ' '} {one}" for one in preferences.theme_names()))


@click.command("keys")
@click.argument("action", required=False)
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--reset", is_flag=True, help="Give ACTION its usual keys again.")
@json_option
def keys_verb(action: str | None, keys: tuple[str, ...], reset: bool, as_json: bool) -> None:
    """List the app's keys, or give an action others."""
    from memtui.ui.keymap import action_table, rebind  # late: it brings in Textual

    if action and (keys or reset):
        rebind(action, None if reset else " ".join(keys))
    table, faults = action_table()
    for fault in faults:
        warn(fault)
    if (action and action not in table) or (reset and not action):
        raise click.UsageError("name an action; `memtui keys` lists them")
    shown = [table[action]] if action else table.values()
    if as_json:
        print_json(
            [
                {"action": a.name, "keys": a.key_names, "description": a.description, "views": a.views}
                for a in shown
            ]
        )
    else:
        print_table((a.name, " ".join(a.key_names), a.description, a.scope) for a in shown)


@click.command("completion")
@click.argument("shell", type=choice_of("bash", "zsh", "fish"))
@click.pass_context
def completion_verb(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete verbs and options."""
    completion = get_completion_class(shell)
    assert completion
    say(completion(context.find_root().command, {}, "memtui", "_MEMTUI_COMPLETE").source())
