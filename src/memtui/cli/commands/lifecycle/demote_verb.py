from memtui.actions.engine.moving import MoveOptions
from memtui.actions.lifecycle.promote import Move
from memtui.cli.commands.lifecycle.moving import layer_option, lines_option, perform_move, title_option
from memtui.cli.move_options import expect_option, move_options
from memtui.cli.options import WriteFlags, ids_argument, write_options
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.layer import Direction, Layer


@verb(HelpGroup.CHANGE, "memtui demote one-search-index --to workstream --workstream search")
@ids_argument
@layer_option
@lines_option
@title_option
@expect_option
@move_options
@write_options
def demote_verb(
    names: tuple[str, ...],
    to: Layer,
    lines: str | None,
    title: str,
    expect: tuple[str, ...],
    options: MoveOptions,
    flags: WriteFlags,
) -> None:
    """Move memories to a lower layer.

    From high to low, the layers are policy, decision, workstream and scratch.
    """
    perform_move(Move(names, to, options, expect, Direction.DOWN), lines, title, flags)
