"""Record the stores and the contract of the memtui that this Python imports.

PYTHONPATH=tests CHECKOUT/.venv/bin/python -m compatibility.record RELEASE
"""

import json
import os
import shlex
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import click
import yaml

from compatibility import surface
from compatibility.saved import RELEASES, describe, encode, read_files, unpack
from compatibility.stories import STORIES, Story
from support.store import NOW, Store

QUESTIONS = Path(__file__).with_name("questions.yaml")
GIT_CONFIG = "[user]\nname = Pat Tester\nemail = pat@example.com\n[init]\ndefaultBranch = main\n"
# These hold nothing that outlives a write.
NOT_SAVED = (".git/", ".memtui/local/lock", ".memtui/local/replaced/")


@contextmanager
def clean_machine():
    """Yield a path for a store, with a new home folder and none of the caller's settings."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve() / "home"
        home.mkdir()
        (home / ".gitconfig").write_text(GIT_CONFIG)
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "MEMTUI_NOW": NOW,
        }
        with mock.patch.dict(os.environ, variables, clear=True):
            yield home.with_name("project")


def record_store(tell):
    """Play one story. Return the saved store, and the random ids in it that calls need."""
    with clean_machine() as root:
        root.mkdir()
        story = Story(Store(root))
        tell(story)
        files = read_files(story.store, everything=True)
        saved = {
            "now": NOW,
            "git": story.store.has(".git"),
            "files": {name: encode(files[name]) for name in sorted(files) if not name.startswith(NOT_SAVED)},
            "changes": story.changes,
            "profiles": sorted(row["profile"] for row in story.store.ask("budget")),
            "facts": describe(story.store, NOW),
        }
        assert root.parent.name not in json.dumps(saved), f"{tell.__name__} holds a path of this machine"
        return saved, story.names


def record_call(question, stores, names):
    call = {"run": question} if isinstance(question, str) else dict(question)
    call.setdefault("store", "busy")
    for word, name in names.items():
        call["run"] = call["run"].replace(word, name)
    with clean_machine() as root:
        result = surface.run_call(unpack(stores[call["store"]], root), call, NOW)
    problem = f"{call['run']} gave {result.code}: {result.out}{result.err}"
    if "error" in call:
        assert result.code != 0 and result.json["error"]["code"] == call["error"], problem
    else:
        assert result.code == call.get("exit", 0), problem
    call["exit"] = result.code
    if {"--json", "json"} & set(shlex.split(call["run"])):
        call["json"] = surface.json_types(result.json)
    return call


def check_setting(setting, saved):
    """Make sure that the answer changes because of the setting, and not by chance."""
    unchanged = setting | {"config": setting.get("without", "")}
    with clean_machine() as root:
        store = unpack(saved, root)
        assert not surface.takes_effect(store, unchanged, NOW), f"{setting['run']} differs in each run"
        assert surface.takes_effect(store, setting, NOW), f"{setting['config']} changes nothing"


def record_contract(stores, names):
    questions = yaml.safe_load(QUESTIONS.read_text("utf-8"))
    contract = questions | {"now": NOW, "verbs": surface.verbs(), "python": surface.python_api()}
    contract["calls"] = [record_call(question, stores, names) for question in questions["calls"]]
    for setting in questions["settings"]:
        check_setting(setting, stores["busy"])
    with clean_machine() as root:
        store = unpack(stores["busy"], root)
        contract["key_actions"] = [row["action"] for row in store.ask("keys")]
        contract["themes"] = [row["name"] for row in store.ask("theme")]
        contract["mcp_tools"], _ = surface.ask_mcp_server(store, [], NOW)
    return contract


def to_json(value, depth):
    """Format JSON with one item to a line down to `depth`, so that it is short and a diff can be read."""
    if depth == 0 or not value or not isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, list):
        lines = [to_json(item, 0) for item in value]
        return "[\n" + ",\n".join(lines) + "\n]"
    lines = [f"{json.dumps(key)}: {to_json(item, depth - 1)}" for key, item in value.items()]
    return "{\n" + ",\n".join(lines) + "\n}"


@click.command()
@click.argument("release")
def record(release):
    """Write releases/RELEASE/."""
    folder = RELEASES / release
    if folder.exists():
        raise click.ClickException(f"{folder} exists, and a release is recorded once. Give another name.")
    stores, names = {}, {}
    for tell in STORIES:
        stores[tell.__name__], names[tell.__name__] = record_store(tell)
    contract = record_contract(stores, names["busy"])

    output = Store(folder)
    output.write("contract.json", to_json(contract, depth=2) + "\n")
    for name, saved in stores.items():
        output.write(f"stores/{name}.json", to_json(saved, depth=3) + "\n")
    click.echo(f"Recorded {folder}. Run its tests before you commit it.")


if __name__ == "__main__":
    record()
