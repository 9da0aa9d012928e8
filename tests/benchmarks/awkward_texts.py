"""Check that time is linear in a file's size, whatever the file holds.

Each awkward text is put in each kind of file, at one size and at four times that. The store is then read,
searched and briefed, and a move is planned. Linear work has a ratio near 4, and quadratic work near 16.

usage: python tests/benchmarks/awkward_texts.py [KB]
"""

import gc
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from memtui import Curator, MemtuiError
from memtui.actions.lifecycle.archive import Archive
from memtui.actions.queue.approve import Approve
from memtui.model.change import Actor
from memtui.queries.compare import compare
from memtui.queries.inbox.brief import make_brief
from memtui.queries.search.ranking import Searcher

REPEATED = [
    *("word ", "a", " ", "\t", "\n", " \n", "#", "# ", "*", "**a", "_", "`", "[", "[a](", "<!--", "-", "- "),
    *("1", "1.", "é", '"', ":", "```\n", "```a\n", "---\n", "k: v\n", "# Decisions\n", "## Context\n"),
    *("### 2030-01-01: a\n", "**By:** a\n", "**Why:**\n", "📌 ", "📌 a\n", "superseded ", "(superseded "),
    *("**Supersedes:** a\n", "://a:", "token=", "never do 1. ", "- 01:00Z a: b\n", "  need: a\n", "## Fix\n"),
    *("key ", "password: a1", "|key|\n|--|\n", "-eyJ", "sk-", "://a:b@", "mysql ", "token: ab1…"),
    *("<<<<<<< a\n>>>>>>> b\n", "skip a ", "### 2030-01-01: a\n```a\n", "### a\nb\n", "# a\n"),
    *("re: a\n", "\r"),
]
OPENINGS = ["", "---\n", "### 2030-01-01: ", "# T\n**By:** "]
FILES = [
    "memory/scratch/note.md",
    "memory/policies/rule.md",
    "memory/index.md",
    "memory/inbox/2030-01-01.md",
    "memory/incidents/x.md",
    ".squad/decisions.md",
    ".squad/agents/kim/history.md",
    ".squad/decisions/inbox/kim-x.md",
]
MAX_RATIO = 9
MIN_SECONDS = 0.25
"""A shorter run is mostly noise."""
DEFAULT_KILOBYTES = 16


def time_store_with(text):
    """Return the CPU seconds that it takes to work on a store whose files all hold this text."""
    files = dict.fromkeys(FILES, text)
    files[".memtui/config.yaml"] = "folder: memory\n"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for path, content in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(content, encoding="utf-8")
        gc.collect()
        start = time.process_time()
        curator = Curator(Path(folder), Actor("Pat"))
        snapshot = curator.snapshot
        Searcher(snapshot).find("word")
        make_brief(snapshot, curator.last_look.changes(snapshot, "1d")).parts()
        compare(text, text + " more")
        curator.queue()
        for intent in (Approve(("kim-x",)), Archive(("memory/policies/rule.md",))):
            with suppress(MemtuiError):
                curator.plan(intent)
        return time.process_time() - start


def make_text(opening, unit, size):
    return opening + unit * (size // len(unit)) + ".\n"


def main(size):
    worst = 0.0
    for unit in REPEATED:
        # The later openings are the start of a line, so they only matter to a unit that stays on it.
        openings = OPENINGS[:2] if "\n" in unit else OPENINGS
        for opening in openings:
            small = time_store_with(make_text(opening, unit, size))
            large = time_store_with(make_text(opening, unit, 4 * size))
            if large <= MIN_SECONDS:
                continue
            ratio = large / small
            worst = max(worst, ratio)
            if ratio > MAX_RATIO:
                times = f"{small:.2f} s, then {large:.2f} s, ratio {ratio:.1f}"
                print(f"{opening!r} + {unit!r}: {times}", flush=True)
    print(f"worst ratio, of runs over {MIN_SECONDS} s: {worst:.1f}")
    return 1 if worst > MAX_RATIO else 0


if __name__ == "__main__":
    kilobytes = int(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_KILOBYTES
    sys.exit(main(1024 * kilobytes))
