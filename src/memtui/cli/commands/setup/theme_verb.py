import click

from memtui.cli.options import json_option
from memtui.cli.output import print_json, say, warn
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator import preferences


def _complete_theme(_context: click.Context, _argument: click.Parameter, typed: str) -> list[str]:
    return [name for name in preferences.theme_names() if name.startswith(typed)]


@verb(HelpGroup.SETUP, "memtui theme light")
@click.argument("name", required=False, shell_complete=_complete_theme)
@json_option
def theme_verb(name: str | None, as_json: bool) -> None:
    """List the app's colour themes, or choose one."""
    if name is None:
        chosen, problem = preferences.chosen_theme()
        if problem:
            warn(problem)
    else:
        chosen = preferences.choose_theme(name)
    themes = preferences.theme_names()
    if as_json:
        print_json([{"name": theme, "chosen": theme == chosen.name} for theme in themes])
        return
    for theme in themes:
        mark = "*" if theme == chosen.name else " "
        say(f"{mark} {theme}")
