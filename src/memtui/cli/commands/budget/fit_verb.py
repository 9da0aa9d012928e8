import click

from memtui.actions.budget.fit import Fit
from memtui.cli.commands.budget.options import parse_token_count
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, reason_option, write_options
from memtui.cli.output import TITLE_WIDTH
from memtui.cli.perform import perform
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.budget.fit import Candidate, EvictTo, FitPlan
from memtui.queries.budget.profiles import default_profile
from memtui.queries.lookup import find_memory
from memtui.text.display import shorten


@verb(HelpGroup.BUDGET, "memtui fit --tokens 300 --partial", is_common=True)
@click.option("--profile", "profile_name", default="", help="The profile to shrink. By default the largest.")
@click.option(
    "--tokens",
    "limit",
    callback=parse_token_count,
    metavar="N",
    help="The size to get under. By default the profile's own limit.",
)
@click.option(
    "--keep", multiple=True, metavar="ID", help="Leave this memory alone, and move others. May be repeated."
)
@click.option("--to", type=OneOf(*EvictTo), help="Move every memory this way, where that is possible.")
@click.option("--partial", is_flag=True, help="Make the moves even if they are not enough to meet the limit.")
@reason_option
@write_options
def fit_verb(
    profile_name: str,
    limit: int,
    keep: tuple[str, ...],
    to: EvictTo | None,
    partial: bool,
    reason: str,
    flags: WriteFlags,
) -> None:
    """Shrink what loads at start-up until it fits a limit.

    The least needed memories are archived, or set to load on demand.
    """
    curator = open_store()
    snapshot = curator.snapshot
    if not profile_name and snapshot.profiles:
        profile_name = snapshot.profiles[0].name
    profile = default_profile(snapshot, profile_name)
    fit_plan = FitPlan(snapshot, profile, limit or profile.limit)
    kept_refs = {find_memory(snapshot, name).ref for name in keep}
    moves = fit_plan.propose(kept_refs, to)

    shapes = []
    table = []
    for candidate in fit_plan.candidates:
        if candidate.memory.ref in moves:
            destination = moves[candidate.memory.ref]
            title = shorten(candidate.memory.title, TITLE_WIDTH)
            shapes.append(_move_shape(candidate, destination))
            table.append((candidate.savings[destination], destination, title, candidate.why))
    intent = Fit(profile.name, fit_plan.limit, moves, reason, partial)
    perform(curator, intent, flags, extra_json={"moves": shapes}, table=table)


def _move_shape(candidate: Candidate, destination: EvictTo) -> Shape:
    memory = candidate.memory
    return {
        "id": memory.id,
        "title": memory.title,
        "path": memory.path,
        "line": memory.line,
        "to": destination,
        "tokens": candidate.savings[destination],
        "why": candidate.why,
        "boundary": memory.boundary_doubt or None,
    }
