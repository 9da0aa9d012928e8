import click

from memtui.actions.budget.fit import Fit, moves_for_fit
from memtui.cli.commands.budget.options import from_option, parse_token_count, start_folder
from memtui.cli.options import OneOf, WriteFlags, reason_option, write_options
from memtui.cli.output import TITLE_WIDTH
from memtui.cli.perform import perform
from memtui.cli.sessions import open_store_with_sessions
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import NotFound, UsageError
from memtui.queries.budget.fit import plan_by_age
from memtui.queries.budget.slimming.step import Step, Way
from memtui.queries.lookup import find_memory
from memtui.snapshot.profiles import profiles_from
from memtui.text.display import shorten


@verb(HelpGroup.BUDGET, "memtui fit --tokens 300 --partial", is_common=True)
@click.option("--profile", "profile_name", default="", help="The profile to shrink. By default the largest.")
@click.option("--all", "is_for_all", is_flag=True, help="Shrink every profile, with shared files first.")
@from_option
@click.option(
    "--tokens",
    "limit",
    callback=parse_token_count,
    metavar="N",
    help="The size to get under. By default the profile's own limit.",
)
@click.option(
    "--include-policy",
    is_flag=True,
    help="Also move reference text, procedures and rules for some paths out of policy files.",
)
@click.option(
    "--keep", multiple=True, metavar="ID", help="Leave this memory alone, and move others. May be repeated."
)
@click.option(
    "--to", type=OneOf(Way.ARCHIVE, Way.ON_DEMAND), help="Move every memory this way, where that is possible."
)
@click.option("--partial", is_flag=True, help="Make the moves even if they are not enough to meet the limit.")
@reason_option
@write_options
def fit_verb(
    profile_name: str,
    is_for_all: bool,
    started_in: str,
    limit: int,
    include_policy: bool,
    keep: tuple[str, ...],
    to: Way | None,
    partial: bool,
    reason: str,
    flags: WriteFlags,
) -> None:
    """Shrink what loads at start-up until it fits a limit.

    The least needed text goes on demand, with a pointer to it. Rules stay, word for word.
    """
    if is_for_all and profile_name:
        raise UsageError("give --profile or --all, not both")
    curator = open_store_with_sessions()
    snapshot = curator.snapshot
    folder = start_folder(snapshot, started_in)
    profiles = profiles_from(snapshot, folder)
    if not profiles:
        raise NotFound("nothing in this store loads at start-up yet")
    if not is_for_all and not profile_name:
        profile_name = profiles[0].name
    plan = plan_by_age(snapshot, profile_name, limit, folder)
    kept = [find_memory(snapshot, name) for name in keep]
    moves = moves_for_fit(plan, curator.actor, kept, to, include_policy)

    shapes = []
    table = []
    for ref, way in moves.items():
        step = plan.by_ref[ref]
        shapes.append(_move_shape(step, way))
        table.append((step.savings[way], way, shorten(step.memory.title, TITLE_WIDTH), step.why))
    intent = Fit(plan.profile_name, limit, moves, reason, partial, folder)
    perform(curator, intent, flags, extra_json={"moves": shapes}, table=table)


def _move_shape(step: Step, way: Way) -> Shape:
    memory = step.memory
    return {
        "id": memory.id,
        "title": memory.title,
        "path": memory.path,
        "line": memory.line,
        "to": way,
        "tokens": step.savings[way],
        "why": step.why,
        "boundary": memory.boundary_doubt or None,
    }
