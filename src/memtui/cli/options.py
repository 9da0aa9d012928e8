"""The options that several verbs share, and opening the store."""

from collections.abc import Callable
from typing import Any

import click

from memtui.actions.engine.moving import MoveOptions
from memtui.cli.flags import Verb, choice_of, json_option, together, writing_options
from memtui.cli.output import warn
from memtui.curator.curator import Curator
from memtui.errors import NoStore, UsageError
from memtui.model.layer import LADDER, Layer, Load
from memtui.model.proposal import Justification, Placement

OFFER = "Start one here with `memtui init`, or look around a sample with `memtui demo`."


def to_option(required: bool, help: str) -> Callable[[Verb], Verb]:
    def as_layer(_context: click.Context, _option: click.Parameter, name: str | None) -> Layer | None:
        return Layer(name) if name else None

    return click.option("--to", type=choice_of(*LADDER), required=required, callback=as_layer, help=help)


format_options = together(
    json_option,
    click.option("--markdown", is_flag=True, help="Print Markdown."),
    click.option(
        "--format", "form", type=choice_of("text", "markdown", "md", "json"), help="The same, by name."
    ),
)
reason_option = click.option("--reason", default="", help="Kept in the audit entry.")
justification_options = together(
    click.option("--workstream", default="", help="The workstream that it goes to."),
    click.option("--source", "sources", multiple=True, help="Where it comes from. May be repeated."),
    click.option("--why", default="", help="The reason, if the text gives none."),
    click.option("--enforced-by", default="", metavar="PATH", help="A check, hook or test; or `review`."),
    click.option(
        "--supersedes", multiple=True, metavar="ID", help="A memory that it replaces. May be repeated."
    ),
)
ids_argument = click.argument("names", metavar="ID...", nargs=-1, required=True)
person_options = together(reason_option, writing_options)
move_options = together(
    justification_options,
    click.option(
        "--load", type=choice_of(Load.ALWAYS, Load.ON_DEMAND), help="How it loads in its new place."
    ),
    click.option("--into", default="", metavar="PLACE", help="If several fit: claude-rule, claude-md, adr…"),
    click.option("--section", default="", metavar="HEADING", help="The section of the file to add it to."),
    click.option(
        "--paths", multiple=True, metavar="GLOB", help="The files to which a rule applies. May be repeated."
    ),
    click.option(
        "--line", default="", metavar="TEXT", help="Promote only this line; the memory stays as its detail."
    ),
    click.option("--override", is_flag=True, help="Pass the gates that are not met. Needs --reason."),
    person_options,
)
expect_option = click.option(
    "--expect", multiple=True, metavar="HASH", help="The text that was reviewed; one for each ID."
)


def take_justification(options: dict[str, Any]) -> Justification:
    return Justification(
        *(options.pop(name) for name in ("workstream", "sources", "why", "enforced_by", "supersedes"))
    )


def take_move_options(options: dict[str, Any]) -> MoveOptions:
    load = options.pop("load")
    placement = Placement(*(options.pop(name) for name in ("into", "section", "paths", "line")))
    return MoveOptions(
        take_justification(options),
        options.pop("reason"),
        options.pop("override"),
        Load(load) if load else None,
        placement,
    )


def warn_unused(value: object, flag: str, needed: str) -> None:
    """Say so if a flag was given without the one that it belongs to."""
    if value:
        warn(f"memtui: {flag} does nothing without {needed}")


def one_each(expect: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    if expect and (len(expect) != len(names) or not all(expect)):
        raise UsageError("give one --expect HASH for each ID, in the same order")
    return expect


def output_format(options: dict[str, Any]) -> str:
    named = {"md": "markdown"}.get(options["form"], options["form"])
    return "json" if options["as_json"] else "markdown" if options["markdown"] else str(named or "text")


def open_store() -> Curator:
    context = click.get_current_context()
    try:
        return context.with_resource(Curator.open(context.obj))
    except NoStore as error:
        raise NoStore(f"{error}\n{OFFER}") from None
