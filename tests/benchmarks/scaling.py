"""Is time linear in a file's size, whatever the file holds?

Each awkward text is put in each kind of file, at one size and at four times that. The store is then read,
searched and briefed, and a move is planned. Linear work has a ratio near 4, and quadratic work near 16.

usage: python tests/benchmarks/scaling.py [KB]
"""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path

from memtui import Curator, MemtuiError
from memtui.actions.lifecycle.archive import Archive
from memtui.actions.queue.approve import Approve
from memtui.model.change import Actor
from memtui.queries.compare import compare
from memtui.queries.inbox.brief import make_brief
from memtui.queries.search import Searcher

REPEATED = [
    *("word ", "a", " ", "\t", "\n", " \n", "#", "# ", "*", "**a", "_", "`", "[", "[a](", "<!--", "-", "- "),
    *("1", "1.", "é", '"', ":", "```\n", "```a\n", "---\n", "k: v\n", "# Decisions\n", "## Context\n"),
    *("### 2030-01-01: a\n", "**By:** a\n", "**Why:**\n", "📌 ", "📌 a\n", "superseded ", "(superseded "),
    *("**Supersedes:** a\n", "://a:", "token=", "never do 1. ", "- 01:00Z a: b\n", "  need: a\n", "## Fix\n"),
    *("key ", "password: a1", "|key|\n|--|\n", "-eyJ", "sk-", "://a:b@", "mysql ", "token: ab1…"),
    *(
        "<<<<<<< a\n>>>>>>> b\n",
        "skip a ",
        "### 2030-01-01: a\n```a\n",
        "### a\nb\n",
        "# a\n",
        "re: a\n",
        "\r",
    ),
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
SUSPECT, NOISE = 9, 0.25


def seconds(text):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for path, content in {
            **dict.fromkeys(FILES, text),
            ".memtui/config.yaml": "folder: memory\n",
        }.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(content, encoding="utf-8")
        gc.collect()
        start = time.process_time()
        curator = Curator(Path(folder), Actor("Pat"))
        snapshot = curator.snapshot
        Searcher(snapshot.memories).find("word")
        make_brief(snapshot, curator.actor).parts()
        compare(text, text + " more")
        curator.queue()
        for intent in (Approve(("kim-x",)), Archive(("memory/policies/rule.md",))):
            try:
                curator.plan(intent)
            except MemtuiError:
                continue
        return time.process_time() - start


def main(size):
    worst = 0.0
    for unit in REPEATED:
        for opening in OPENINGS if "\n" not in unit else OPENINGS[:2]:
            small, large = (seconds(opening + unit * (n * size // len(unit)) + ".\n") for n in (1, 4))
            ratio = large / small
            worst = max(worst, ratio if large > NOISE else 0)
            if ratio > SUSPECT and large > NOISE:
                print(
                    f"{opening!r} + {unit!r}: {small:.2f} s, then {large:.2f} s, ratio {ratio:.1f}",
                    flush=True,
                )
    print(f"worst ratio, of runs over {NOISE} s: {worst:.1f}")
    return int(worst > SUSPECT)


if __name__ == "__main__":
    sys.exit(main(1024 * int(sys.argv[1] if sys.argv[1:] else 16)))
