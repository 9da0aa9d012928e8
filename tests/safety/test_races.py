"""Agents that take no lock, and two reviewers at once."""

import itertools
import os
import re
import shutil
import subprocess
from collections import Counter

import pytest

from memtui import Curator, MemtuiError
from memtui.actions.lifecycle.archive import Archive
from memtui.actions.queue.approve import Approve
from support.effort import THOROUGH
from support.store import COMMAND, LEDGER, PROPOSAL

pytestmark = pytest.mark.races
DECISIONS, ARCHIVE = ".squad/decisions.md", ".squad/decisions-archive.md"
INBOX = ".squad/decisions/inbox"
ROUNDS = 100 if THOROUGH else 10
# Each change allows 40 more lines. With no limit, a slow machine gets a longer file, and so gets slower.
APPENDER = """
n=0
while [ ! -e stop ]; do
    [ -e "allow-$((n / 40))" ] || { sleep 0.02; continue; }
    n=$((n + 1)); echo "late $1 $n" >> .squad/decisions.md
    [ $((n % 4)) = 0 ] && sleep 0.02
done
echo $n
"""


@pytest.mark.skipif(not shutil.which("sh"), reason="it needs a shell")
def test_four_appenders_lose_no_line_to_approvals_and_archive_moves(squad):
    agents = {
        name: subprocess.Popen(["sh", "-c", APPENDER, "sh", name], cwd=squad.root, stdout=subprocess.PIPE)
        for name in "abcd"
    }
    allowances = itertools.count()

    def apply_in_a_race(curator, action):
        plan = curator.plan(action)
        squad.write(f"allow-{next(allowances)}", "")
        curator.apply(plan)

    try:
        with Curator(squad.root) as curator:
            for number in range(ROUNDS):
                squad.write(f"{INBOX}/otto-{number}.md", f"### Rule {number}\n**By:** Otto\n**Why:** So.\n")
                curator.refresh()
                apply_in_a_race(curator, Approve((f"otto-{number}",)))
                oldest = next(memory for memory in curator.snapshot.memories if memory.path == DECISIONS)
                apply_in_a_race(curator, Archive((oldest.id,)))
    finally:
        squad.write("stop", "")
    written = {name: int(agent.communicate()[0]) for name, agent in agents.items()}
    assert squad.run("log", "--verify").out == f"{2 * ROUNDS} entries checked, 0 problems.\n"
    found = Counter(re.findall(r"^late \w \d+$", squad.read(DECISIONS) + squad.read(ARCHIVE), re.MULTILINE))
    assert found == Counter(f"late {name} {n + 1}" for name, count in written.items() for n in range(count))
    assert found.total() > 4 * ROUNDS


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced there")
def test_a_writer_that_had_the_file_open_all_along_is_carried_over_at_the_next_start(squad):
    with (squad.root / DECISIONS).open("a") as open_file:
        squad.do("archive", "ship-on")
        open_file.write("Much later.\n")
    for _ in range(2):
        squad.run("list")
    assert squad.read(DECISIONS).count("Much later.") == 1


def test_lines_are_kept_on_a_file_system_with_no_hard_links(squad, monkeypatch):
    def refuse(*_):
        if "early" not in squad.read(DECISIONS) and squad.has(".memtui/local/journal.json"):
            squad.append(DECISIONS, "early\n")
        raise PermissionError

    monkeypatch.setattr("os.link", refuse)
    squad.do("archive", "ship-on")
    assert squad.read(DECISIONS).count("early") == 1 and "Monday" not in squad.read(DECISIONS)


@pytest.mark.parametrize(
    "edit", [lambda text: text + "\n### 2030-06-14: New\n", lambda text: text.replace("Ship", "Go")]
)
def test_an_unrelated_change_to_the_destination_is_planned_around(squad, edit):
    curator = Curator(squad.root)
    shown = curator.plan(Approve(("wren-compress",)))
    squad.write(DECISIONS, edit(LEDGER))
    curator.apply(shown)
    assert squad.read(DECISIONS).startswith(edit(LEDGER) + "\n### 2030-06-15: Compress uploads")


@pytest.mark.parametrize("changed", ["memory/scratch/tip.md", "proposal"])
def test_a_change_to_the_proposal_or_its_memory_asks_again(native, changed):
    native.note("scratch/tip", "Tip")
    [proposal] = native.do("propose", "tip", "--to", "workstream", "--workstream", "api", agent="kim")[
        "files"
    ]
    curator = Curator(native.root)
    shown = curator.plan(Approve(("tip",), is_shown=True))
    native.append(proposal if changed == "proposal" else changed, "More.\n")
    before = native.files()
    with pytest.raises(MemtuiError, match="changed after it was shown"):
        curator.apply(shown)
    assert native.files() == before


def test_undo_works_past_edits_above_below_and_by_later_changes(squad):
    entry = squad.do("approve", "wren-compress")["id"]
    squad.do("archive", "ship-on")
    squad.write(DECISIONS, "<!-- top -->\n" + squad.read(DECISIONS).replace("seven", "eight") + "\n### End\n")
    squad.do("undo", entry)
    assert "Compress" not in squad.read(DECISIONS) and squad.read(f"{INBOX}/wren-compress.md") == PROPOSAL
    assert all(kept in squad.read(DECISIONS) for kept in ("<!-- top -->", "eight", "### End"))


def test_two_apps_cannot_both_apply_one_proposal(squad, launch, monkeypatch):
    monkeypatch.setattr(Curator, "watch", lambda *_: iter([None]))  # so that the second is sure to be behind
    first, second = launch(squad).press("2"), launch(squad).press("2")
    first.press("a")
    second.press("a").sees("someone else may have reviewed", "Nothing is waiting")
    assert squad.read(DECISIONS).count("Compress uploads") == 1 and len(squad.ask("log")) == 1


def test_of_processes_that_approve_one_proposal_one_succeeds(squad):
    command = [*COMMAND, "-C", str(squad.root), "approve", "wren-compress", "--yes"]
    racers = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(4)
    ]
    assert sorted(racer.wait() for racer in racers) == [0, 1, 1, 1]
    assert squad.read(DECISIONS).count("Compress uploads") == 1
