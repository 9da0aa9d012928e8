import click

from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_json, say, warn
from memtui.cli.shapes import Shape, timestamp
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator import environment
from memtui.queries.queue.outcomes import ProposalOutcome, outcomes
from memtui.text.display import visible_line


@verb(HelpGroup.AGENTS, "memtui proposals")
@click.option("--author", help="Whose proposals to show. By default an agent sees its own, and a person all.")
@json_option
def proposals_verb(author: str | None, as_json: bool) -> None:
    """Show which proposals were approved or rejected, and why."""
    agent = environment.agent()
    if agent and not author:
        author = agent.name
    results = outcomes(open_store().snapshot, author or "")
    if as_json:
        print_json([_outcome_shape(outcome) for outcome in results])
    elif results:
        for outcome in results:
            say(visible_line(str(outcome)))
    else:
        warn("There are no proposals.")


def _outcome_shape(outcome: ProposalOutcome) -> Shape:
    shape: Shape = {"id": outcome.id, "title": outcome.title, "status": outcome.status}
    entry = outcome.entry
    if not entry:
        return shape | {"by": None, "time": None, "reason": None}
    return shape | {"by": entry.actor, "time": timestamp(entry.time), "reason": entry.reason}
