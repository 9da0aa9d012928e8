"""A scratch folder with a home of its own, the stores to measure, and ways to run memtui on them."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from large_stores import LAYOUTS, write_large_store
from terminal import Terminal

BIN = Path(sys.executable).parent
MEMTUI = str(BIN / "memtui")
LARGE, SMALL = 10_000, 100
MOST_MEGABYTES = 250
CURSOR = "▸"
LAUNCHED = "goes to the memories"
"""The detail pane says this in the frame in which the rows are laid out. The app takes keys from then on."""
_GIT_CONFIG = "[user]\nname = Pat\nemail = pat@example.com\n"


class Bench:
    def __init__(self, scratch, given_stores=(), large_stores=None):
        """`large_stores` is a folder with a store for each layout, to use in place of generated ones."""
        self.scratch = scratch
        self.given_stores = given_stores
        self._large_stores = large_stores
        kept = ("PATH", "PYTHONPATH", "LANG")
        self.env = {name: os.environ[name] for name in kept if name in os.environ}
        self.env["HOME"] = str(scratch)
        (scratch / ".gitconfig").write_text(_GIT_CONFIG)

    # Stores, each by its name

    @cached_property
    def everyday(self):
        """The demo, and a copy of each store that was given."""
        stores = {"demo": self.scratch / "demo"}
        self.run(MEMTUI, "demo", stores["demo"], "--json")
        for number, store in enumerate(self.given_stores):
            stores[store.name] = copy_with_repository(store, self.scratch / f"given-{number}")
        return stores

    @cached_property
    def large(self):
        return {f"{LARGE:,} {layout}": self.generated(layout, LARGE) for layout in LAYOUTS}

    def generated(self, layout, count):
        root = self.scratch / f"{layout}-{count}"
        if root.exists():
            return root
        if self._large_stores:
            _copy_first_notes(self._large_stores / layout, root, count)
        else:
            write_large_store(root, layout, count)
        return root

    # Running

    def clear_cache(self):
        shutil.rmtree(self.scratch / ".cache", ignore_errors=True)

    def fill_cache(self, root):
        self.run(MEMTUI, "-C", root, "queue")

    def run(self, *command, **env):
        """Run a command, and return the seconds that it took."""
        started = time.perf_counter()
        result = subprocess.run(command, env=self.env | env, capture_output=True)
        assert result.returncode < 2 and b"Traceback" not in result.stderr, result.stderr
        return time.perf_counter() - started

    def start_app(self, root):
        return Terminal([MEMTUI, str(root)], self.env)

    @contextmanager
    def idle_app(self, root):
        """Start the app, and yield it once its work in the background has ended."""
        with self.start_app(root) as app:
            app.wait_for(LAUNCHED)
            app.wait_until_idle()
            yield app


def copy_with_repository(store, folder):
    """Copy the repository that holds the store, since its size counts too. Return the store in the copy."""
    top = next((each for each in (store, *store.parents) if (each / ".git").is_dir()), store)
    shutil.copytree(top, folder, symlinks=True)
    return folder / store.relative_to(top)


def _copy_first_notes(store, root, count):
    def is_past_count(file_name):
        match = re.fullmatch(r"note-(\d+).md", file_name)
        return match is not None and int(match[1]) >= count

    shutil.copytree(store, root, ignore=lambda _folder, names: list(filter(is_past_count, names)))
    index = root / ".claude/memory/MEMORY.md"
    if index.exists():
        index.write_text("".join(index.read_text().splitlines(keepends=True)[:count]))
