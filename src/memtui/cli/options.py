"""The options and arguments that verbs of several features share."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

import click

from memtui.cli.output import warn
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.text.content import Text

VerbFunction = Callable[..., object]
_Value = TypeVar("_Value", bound=str)


class OneOf(click.Choice[_Value]):
    """A choice of strings or enum members, in any letter case. The verb gets the member itself."""

    def __init__(self, *choices: _Value) -> None:
        super().__init__(choices, case_sensitive=False)

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        # Click would match an enum member by its name (ON_DEMAND), and not by its value (on-demand).
        return str(choice).casefold()


@frozen
class WriteFlags:
    """The flags that every writing verb takes."""

    as_json: bool
    dry_run: bool
    yes: bool


ids_argument = click.argument("names", metavar="ID...", nargs=-1, required=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
reason_option = click.option("--reason", default="", help="Why you do this. It is kept in the audit log.")


def write_options(function: VerbFunction) -> VerbFunction:
    """Add --json, --dry-run and --yes. The verb gets them as `flags`."""

    @json_option
    @click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
    @click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
    @wraps(function)
    def with_flags(as_json: bool, dry_run: bool, yes: bool, **others: object) -> object:
        return function(flags=WriteFlags(as_json, dry_run, yes), **others)

    return with_flags


def format_options(function: VerbFunction) -> VerbFunction:
    """Add --json, --markdown and --format. The verb gets `output_format`: "text", "markdown" or "json"."""

    @json_option
    @click.option("--markdown", is_flag=True, help="Print Markdown.")
    @click.option(
        "--format",
        "format_name",
        type=OneOf("text", "markdown", "md", "json"),
        default="text",
        help="Print in this format.",
    )
    @wraps(function)
    def with_format(as_json: bool, markdown: bool, format_name: str, **others: object) -> object:
        if as_json:
            format_name = "json"
        elif markdown or format_name == "md":
            format_name = "markdown"
        return function(output_format=format_name, **others)

    return with_format


def text_or_stdin(value: str) -> str:
    """Return the value, or all of standard input if the value is "-"."""
    if value != "-":
        return value
    try:
        return Text.decode(sys.stdin.buffer.read()).content
    except OSError as error:
        raise UsageError(
            f"standard input cannot be read ({error.strerror}); give the text in place of -"
        ) from None


def warn_unused(flag: str, needed_flag: str) -> None:
    """Say that a flag was given without the one that it belongs to."""
    warn(f"memtui: {flag} does nothing without {needed_flag}")
