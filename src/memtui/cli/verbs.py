"""Declare a verb, and find it by the name of its file.

`memtui hold` is the function `hold_verb` in `commands/FEATURE/hold_verb.py`, and `memtui task add` is
`task_add_verb` in `task_add_verb.py`. Only the file of the verb that runs is imported.
"""

from collections.abc import Callable
from enum import StrEnum
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import click

_SUFFIX = "_verb"


class HelpGroup(StrEnum):
    """The headings of `--help`, in the order in which they are shown."""

    SETUP = "Set up"
    READ = "Read the memory"
    QUEUE = "Review proposals"
    CHANGE = "Change memories"
    UPKEEP = "Keep memories up to date"
    HEALTH = "Find and fix problems"
    BUDGET = "Control what loads at start-up"
    AUDIT = "See and undo changes"
    INBOX = "Messages, incidents and tasks"
    AGENTS = "Work as an agent"


class Verb(click.Command):
    """A command with an example, and a place in `--help`."""

    def __init__(self, *, help_group: HelpGroup, example: str, is_common: bool, **settings: Any) -> None:
        super().__init__(**settings)
        self.help_group = help_group
        self.example = example
        self.is_common = is_common
        self.epilog = f"\b\nExample:\n  {example}"
        # Click cuts off a summary that it makes itself, but not one that it is given.
        self.short_help = (self.help or "").partition("\n")[0]


class LazyGroup(click.Group):
    """A group that imports each of its verbs only when it is needed."""

    def _prefix(self) -> str:
        """Return how the full names of its verbs start."""
        return ""

    def list_commands(self, ctx: click.Context) -> list[str]:
        prefix = self._prefix()
        names = [name.removeprefix(prefix) for name in verb_names() if name.startswith(prefix)]
        return [name for name in names if " " not in name]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return load_verb(self._prefix() + cmd_name)


class ParentVerb(Verb, LazyGroup):
    """A verb with sub-verbs, such as `task`."""

    def _prefix(self) -> str:
        return f"{self.name} "


def verb(
    help_group: HelpGroup,
    example: str,
    is_common: bool = False,
    cls: type[Verb] = Verb,
    **click_settings: Any,
) -> Callable[[Callable[..., object]], Verb]:
    """Turn a function into a verb.

    Its docstring is the help. The first line is the summary: one sentence of at most 58 characters.
    The example must work on the demo store. `--help` lists the common verbs, and `--help-all` every one.
    """

    def decorate(function: Callable[..., object]) -> Verb:
        last_word = function.__name__.removesuffix(_SUFFIX).split("_")[-1]
        as_command = click.command(
            last_word, cls, help_group=help_group, example=example, is_common=is_common, **click_settings
        )
        return as_command(function)

    return decorate


@cache
def _verb_files() -> dict[str, Path]:
    files = Path(__file__).with_name("commands").glob(f"*/*{_SUFFIX}.py")
    return {file.stem.removesuffix(_SUFFIX).replace("_", " "): file for file in files}


def verb_names() -> list[str]:
    """Return the full name of every verb and sub-verb, in alphabetical order."""
    return sorted(_verb_files())


def load_verb(name: str) -> Verb:
    """Import the verb that has this full name, such as "task add"."""
    file = _verb_files()[name]
    module = import_module(f"memtui.cli.commands.{file.parent.name}.{file.stem}")
    command: Verb = getattr(module, file.stem)
    return command
