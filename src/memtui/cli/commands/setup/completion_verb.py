import click
from click.shell_completion import get_completion_class

from memtui.cli.options import OneOf
from memtui.cli.output import say
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.SETUP, "memtui completion bash")
@click.argument("shell", type=OneOf("bash", "zsh", "fish"))
@click.pass_context
def completion_verb(context: click.Context, shell: str) -> None:
    """Print a script that lets your shell complete verbs.

    It completes their options too. Load it from your shell's start-up file.
    """
    completion_class = get_completion_class(shell)
    assert completion_class
    say(completion_class(context.find_root().command, {}, "memtui", "_MEMTUI_COMPLETE").source())
