"""The options that need nothing of the store, so that a quick verb can have them."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from memtui.errors import UsageError
from memtui.model.inbox import Priority
from memtui.text.content import Text

Verb = TypeVar("Verb", bound=Callable[..., Any])
Decorator = Callable[[Verb], Verb]


def choice_of(*values: str) -> click.Choice[str]:
    return click.Choice([str(value) for value in values], case_sensitive=False)


def together(*options: Decorator[Any]) -> Callable[[Verb], Verb]:
    def decorate(verb: Verb) -> Verb:
        for option in reversed(options):
            verb = option(verb)
        return verb

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
priority_option = click.option(
    "--priority", type=choice_of(*Priority), callback=lambda _context, _option, name: name and Priority(name)
)
writing_options = together(
    json_option,
    click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing."),
    click.option("--yes", "-y", is_flag=True, help="Do not ask first."),
)


def text_or_stdin(value: str) -> str:
    if value != "-":
        return value
    try:
        return Text.decode(sys.stdin.buffer.read()).content
    except OSError as error:
        raise UsageError(
            f"standard input cannot be read ({error.strerror}); give the text in place of -"
        ) from None
