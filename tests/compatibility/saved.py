"""Turn a store into JSON and back, and describe what memtui sees in it."""

import base64
import json
from pathlib import Path

from support.store import Store

RELEASES = Path(__file__).parent / "releases"
AUTO_MEMORY = "auto-memory"
HOME_FOLDERS = (AUTO_MEMORY, ".local/share/memtui/archive")
"""The folders in the home folder that are saved with a store. Their paths start with `~/`."""

MEMORY_KEYS = ("id", "title", "path", "layer", "status", "load", "workstream", "author", "hash")
MARK_KEYS = ("verified", "review", "expires", "pinned", "uses", "failures", "supersedes", "superseded_by")
ENTRY_KEYS = ("id", "time", "actor", "action", "reason", "overrides", "files", "undoes", "undone", "hash")

# For each verb, the keys whose values come from the store and not from memtui's wording.
FACTS = {
    "list": MEMORY_KEYS + MARK_KEYS,
    "queue": ("id", "kind", "to", "subject", "held"),
    "proposals": ("id", "status", "by", "reason"),
    "log": ENTRY_KEYS,
    "inbox": ("id", "from", "to", "priority", "text", "re", "acked", "tampered"),
    "incident list": ("id", "title", "status", "sources"),
    "task list --all": ("id", "title", "status", "priority", "claimed_by"),
    "review": ("workstream", "reviewed", "reviewed_by", "count"),
    "check --dismissed": ("id", "rule", "path"),
}


def load(path):
    return json.loads(path.read_text("utf-8"))


def encode(content):
    """Return a file's bytes as JSON: text if they are UTF-8, else base64. None means no file."""
    if content is None:
        return None
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def decode(saved):
    if isinstance(saved, dict):
        return base64.b64decode(saved["base64"])
    return saved.encode()


def read_files(store, everything=False):
    """Return the bytes of the store's files, with those that it has in the home folder."""
    files = store.files(everything)
    for folder in HOME_FOLDERS:
        for name, content in Store(Path.home() / folder).files().items():
            files[f"~/{folder}/{name}"] = content
    return files


def write_files(store, files):
    """Write saved files into the store. Those whose path starts with `~/` go into the home folder."""
    for name, content in files.items():
        if name.startswith("~/"):
            Store(Path.home()).write(name.removeprefix("~/"), decode(content))
        else:
            store.write(name, decode(content))


def unpack(saved, root):
    """Write a saved store into `root`."""
    store = Store(root)
    write_files(store, saved["files"])
    if saved["git"]:
        store.commit_all()
    return store


def describe(store, now):
    """Return the facts that the reading verbs give, in an order that does not depend on theirs."""
    facts = {}
    for verb, keys in FACTS.items():
        rows = store.ask(*verb.split(), now=now)
        picked = [{key: row[key] for key in keys} for row in rows]
        for row in picked:
            if row.get("layer") == "index":
                del row["title"]  # memtui words it
        facts[verb] = sorted(picked, key=json.dumps)
    brief = store.ask("brief", now=now)
    facts["brief"] = [{"since": brief["since"]}]
    return facts
