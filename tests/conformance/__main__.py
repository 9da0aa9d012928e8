"""The commands behind `make conformance`."""

import sys
from collections import Counter
from pathlib import Path

import click

from conformance import recordings
from conformance.agreement import Agreement, markdown_of, measure, with_all_names
from conformance.catalog import CASES, RECORDED_SEEDS, tree_named
from conformance.clients import CLIENTS
from conformance.comparing import differences
from conformance.drafting import DRAFTING_CLIENTS, observe_draft
from conformance.end_to_end import SESSIONS, problems_in
from conformance.errors import CannotRun
from conformance.installing import check_machine, install
from conformance.observing import context_of, load_in, predicted_load, requests_of
from conformance.trees import build, on_disk

_LEAST_AGREEMENT = 0.98


def _installed_clients(context, parameter, names):
    check_machine()
    clients = [CLIENTS[name] for name in names or CLIENTS]
    for client in clients:
        install(client)
    return clients


client_option = click.option(
    "--client",
    "clients",
    type=click.Choice(CLIENTS),
    multiple=True,
    callback=_installed_clients,
    help="Run only this client. May be repeated.",
)


@click.group()
def commands():
    """Compare memtui with the real clients. A NAME is a case, seed-N, or a YAML file with a tree."""


@commands.command()
@click.argument("names", nargs=-1)
@client_option
@click.option("--record", is_flag=True, help="Save the markers that each client sent.")
def check(names, clients, record):
    """Compare the markers that the clients send with those that memtui prints."""
    agreeing, total = Counter(), Counter()
    for name in names or [*CASES, *RECORDED_SEEDS]:
        tree = tree_named(name)
        for client in clients:
            if client.name in tree.clients:
                problems = _check_tree(name, tree, client, record)
                _report(f"{name} {client.name}", problems)
                total[client.name] += 1
                if not problems:
                    agreeing[client.name] += 1
    for name, count in total.items():
        click.echo(f"{name} {CLIENTS[name].version}: {agreeing[name]} of {count} trees agree")
    sys.exit(agreeing != total)


def _check_tree(name, tree, client, record):
    with on_disk(tree) as site:
        sent = load_in(requests_of(client, site), site)
    if record:
        recordings.save(name, tree, client, sent)
    with on_disk(tree) as site:  # a client leaves files behind, so memtui gets a new copy
        try:
            return differences(tree, sent, predicted_load(client, site))
        except CannotRun as error:
            return [str(error)]


def _report(title, problems):
    click.echo(f"{'FAIL' if problems else 'ok  '} {title}")
    for problem in problems:
        click.echo(f"       {problem}")


@commands.command()
@client_option
def connect(clients):
    """Connect each client, add a note over MCP, and have `approve` and an edit of the hooks refused."""
    has_failed = False
    for session in SESSIONS:
        if session.client in clients:
            problems = problems_in(session)
            _report(f"connect {session.client.name}, started in ./{session.start}", problems)
            if problems:
                has_failed = True
    sys.exit(has_failed)


@commands.command()
@client_option
def draft(clients):
    """Have each client draft a shorter note, and say what else it sent."""
    has_failed = False
    for client in clients:
        if client in DRAFTING_CLIENTS:
            observed = observe_draft(client)
            _report(f"draft {client.name} ({observed.facts})", observed.problems)
            if observed.problems:
                has_failed = True
    sys.exit(has_failed)


@commands.command()
@click.argument("name")
@click.argument("folder", type=click.Path(path_type=Path))
@client_option
def show(name, folder, clients):
    """Write a tree to a new FOLDER, with each client's last request and memtui's text beside it."""
    if folder.exists():
        raise CannotRun(f"{folder} exists already. Name a new folder.")
    tree = tree_named(name)
    build(tree, folder)
    for client in clients:
        if client.name in tree.clients:
            with on_disk(tree) as site:
                request = requests_of(client, site)[-1]
            (folder / f"{client.name}-sent.txt").write_text(request, errors="replace")
            with on_disk(tree) as site:
                (folder / f"{client.name}-memtui.txt").write_text(context_of(client, site), errors="replace")


@commands.command()
@click.argument("repositories", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@client_option
@click.option("--from", "start", default="", help="Start the clients in this folder of each repository.")
@click.option("--all-names", is_flag=True, help="Set Gemini CLI to read AGENTS.md and CLAUDE.md too.")
@click.option("--verbose", is_flag=True, help="Print the lines that differ.")
def lines(repositories, clients, start, all_names, verbose):
    """Measure line agreement on the Markdown files of git checkouts."""
    totals = {client.name: Agreement(Counter(), Counter(), Counter()) for client in clients}
    for repository in repositories:
        tree = markdown_of(repository, start)
        if all_names:
            tree = with_all_names(tree)
        for client in clients:
            agreement = measure(client, tree)
            totals[client.name] += agreement
            click.echo(f"{repository.name:16} {client.name:8} {agreement}")
            if verbose:
                for line in agreement.only_sent:
                    click.echo(f"    only sent: {line}")
                for line in agreement.only_printed:
                    click.echo(f"    only in memtui: {line}")
    for name, total in totals.items():
        click.echo(f"{'all':16} {name:8} {total}")
    sys.exit(any(total.share < _LEAST_AGREEMENT for total in totals.values()))


if __name__ == "__main__":
    try:
        commands(prog_name="python -m conformance")
    except CannotRun as error:
        sys.exit(str(error))
