"""Find out which markers a real client sends, and which memtui says that it loads."""

import os
from dataclasses import dataclass
from unittest import mock

from conformance.clients import Client
from conformance.errors import CannotRun
from conformance.markers import markers_in, places_in
from conformance.running import run_client
from conformance.trees import Site
from memtui.curator.curator import Curator
from memtui.queries.reach.routes import reach_of
from support.store import Store

_SUBAGENT_PROMPT = "You are the subagent."
_USED_BY_NAME = ("skills", "commands", "agents")
"""What is in these folders loads when it is called, and not when a file is read."""


@dataclass(frozen=True)
class Load:
    at_start: list[str]
    """The markers in the first request, in order."""
    on_demand: list[str]
    """The tree's files that arrive once the model has read `tree.reads`."""


def requests_of(client: Client, site: Site) -> list[str]:
    """Run a client in a tree, and return the requests of the agent that the tree is about."""
    tree = site.tree
    if tree.subagent:
        task = {"description": "Check", "prompt": _SUBAGENT_PROMPT, "subagent_type": tree.subagent}
        call = {"name": "Agent", "input": {**task, "run_in_background": False}}
        return run_client(client, site, [call])[1:2]
    calls = []
    for path in tree.reads:
        tool, argument = client.read_tool
        calls.append({"name": tool, "input": {argument: str(site.locate(path))}})
    return run_client(client, site, calls)


def load_in(requests: list[str], site: Site) -> Load:
    at_start = markers_in(requests[0], site.tree)
    places = places_in(site.tree)
    later = set(markers_in(requests[-1], site.tree)) - set(at_start)
    return Load(at_start=at_start, on_demand=sorted({places[marker][0] for marker in later}))


def profile_of(client: Client, site: Site) -> str:
    return f"{client.name}:{site.tree.subagent}" if site.tree.subagent else client.name


def environment_of(site: Site):
    """Return a context in which this process sees what the client sees, and none of the caller's settings."""
    variables = {"PATH": os.environ["PATH"], **site.variables}
    return mock.patch.dict(os.environ, variables, clear=True)


def context_of(client: Client, site: Site) -> str:
    """Return what `memtui context` prints for a client."""
    arguments = [
        "context",
        "--profile",
        profile_of(client, site),
    ]
    if site.tree.start:
        arguments += ["--from", str(site.start)]
    with environment_of(site):
        result = Store(site.checkout).run(*arguments, "--json")
    if result.code != 0:
        raise CannotRun(f"`memtui {' '.join(arguments)}` failed: {result.json['error']['message']}")
    return result.json["text"]


def predicted_load(client: Client, site: Site) -> Load:
    at_start = markers_in(context_of(client, site), site.tree)
    return Load(at_start=at_start, on_demand=_scoped_files(client, site) if site.tree.reads else [])


def _scoped_files(client: Client, site: Site) -> list[str]:
    with environment_of(site), Curator.open(site.checkout) as curator:
        routes = reach_of(curator.snapshot).routes_named(profile_of(client, site))
    scoped = {site.locate(path) for path in routes.scoped}
    marked = {path for path, _ in places_in(site.tree).values()}
    rule_files = [path for path in marked if not set(path.split("/")).intersection(_USED_BY_NAME)]
    return sorted(path for path in rule_files if site.locate(path) in scoped)
