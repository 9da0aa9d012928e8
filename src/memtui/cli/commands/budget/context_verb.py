from dataclasses import asdict

import click

from memtui.cli.commands.budget.options import from_option, parse_token_count, start_folder
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_findings, print_json, say, warn
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator import environment
from memtui.queries.budget.start_up_text import reader_profile, start_up_text_of
from memtui.queries.budget.weights import name_of_cut
from memtui.text.display import join_names, visible_line


@verb(HelpGroup.AGENTS, "memtui context --workstream billing --max-tokens 2k", is_common=True)
@click.option(
    "--profile",
    "profile_name",
    default="",
    help="The profile to print. By default the agent's own, or else `native`, or else the largest.",
)
@click.option("--workstream", default="", help="Print the profile of this workstream, even a new one.")
@click.option(
    "--topic", "topics", multiple=True, help="Add what loads only for this topic or file. May be repeated."
)
@click.option(
    "--max-tokens",
    callback=parse_token_count,
    metavar="N",
    help="Leave out the least important text to fit N tokens. Policies always stay.",
)
@from_option
@json_option
def context_verb(
    profile_name: str,
    workstream: str,
    topics: tuple[str, ...],
    max_tokens: int,
    started_in: str,
    as_json: bool,
) -> None:
    """Print the memory that an agent gets at start-up."""
    snapshot = open_store().read_for_start_up()
    agent = environment.agent()
    print_findings(snapshot.serious_findings)
    folder = start_folder(snapshot, started_in)
    profile = reader_profile(snapshot, profile_name, workstream, agent.name if agent else "", folder)
    context = start_up_text_of(snapshot, profile, topics, max_tokens)
    if as_json:
        dropped = [
            {"title": weight.title, "path": weight.file.path, "tokens": weight.tokens}
            for weight in context.dropped
        ]
        print_json(
            {
                "profile": profile.name,
                "caveat": profile.caveat or None,
                "text": context.text,
                "tokens": context.tokens,
                "dropped": dropped,
                "cut": [asdict(cut) for cut in profile.cut],
            }
        )
        return
    say(context.text.removesuffix("\n"))
    if profile.caveat:
        warn(f"The profile {profile.name} is {profile.caveat}.")
    not_loaded = list(dict.fromkeys(name_of_cut(snapshot, cut) for cut in profile.cut))
    if not_loaded:
        warn(visible_line(f"Past the tool's size limit, and not loaded: {join_names(not_loaded)}"))
