from memtui.actions.engine.moving import MoveOptions
from memtui.actions.lifecycle.promote import Move
from memtui.cli.commands.lifecycle.moving import layer_option, lines_option, perform_move, title_option
from memtui.cli.move_options import expect_option, move_options
from memtui.cli.options import WriteFlags, ids_argument, write_options
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.layer import Direction, Layer


@verb(HelpGroup.CHANGE, "memtui promote slow-stock-query --to workstream --workstream search", is_common=True)
@ids_argument
@layer_option
@lines_option
@title_option
@expect_option
@move_options
@write_options
def promote_verb(
    names: tuple[str, ...],
    to: Layer,
    lines: str | None,
    title: str,
    expect: tuple[str, ...],
    options: MoveOptions,
    flags: WriteFlags,
) -> None:
    """Move memories to a higher layer, without a proposal.

    From low to high, the layers are scratch, workstream, decision and policy.
    """
    perform_move(Move(names, to, options, expect, Direction.UP), lines, title, flags)
