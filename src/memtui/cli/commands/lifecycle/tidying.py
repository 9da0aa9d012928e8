"""What `tidy` and `close` share."""

from collections.abc import Mapping, Sequence

import click

from memtui.cli.commands.lifecycle.shapes import tidy_item_shape
from memtui.cli.output import TITLE_WIDTH, print_json, print_table
from memtui.queries.lifecycle.tidy import TidyAction, TidyItem
from memtui.text.display import shorten

list_option = click.option(
    "--list",
    "only_list",
    is_flag=True,
    help="List the memories and what would happen to each, and change nothing.",
)


def actions_by_name(names_by_action: Mapping[TidyAction, tuple[str, ...]]) -> dict[str, TidyAction]:
    """Return the action that the person chose for each memory that they named."""
    actions = {}
    for action in TidyAction:
        for name in names_by_action.get(action, ()):
            actions[name] = action
    return actions


def print_tidy_items(items: Sequence[TidyItem], as_json: bool) -> None:
    if as_json:
        print_json([tidy_item_shape(item) for item in items])
    else:
        print_table(
            (item.reason, item.action, shorten(item.memory.title, TITLE_WIDTH), item.memory.id)
            for item in items
        )
