"""Hard links, and what a clone or a copy can bring in `.memtui/local/`."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from memtui import Curator
from memtui.actions.lifecycle.archive import Archive
from memtui.store.writing import journal
from memtui.store.writing.journal import FileWrite
from memtui.store.writing.journal_auth import is_sealed, seal
from support.store import LEDGER, Store

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it needs links")
JOURNAL = ".memtui/local/journal.json"
DECISIONS = ".squad/decisions.md"
REPLACED = ".memtui/local/replaced"


def crash(store, after):
    """Leave the store as a kill does, just after the ledger was replaced."""
    steps = [
        FileWrite(DECISIONS, LEDGER.encode(), after.encode()),
        FileWrite(".memtui/audit/x.md", None, b""),
    ]
    journal.begin(store.root, steps, [])
    store.write(DECISIONS, after)


def test_a_hard_link_is_warned_of_and_nothing_is_carried_from_it(squad):
    os.link(squad.root / DECISIONS, squad.root / "twin.txt")
    plan = Curator(squad.root).plan(Archive(("ship-on",)))
    [warning] = plan.warnings
    assert plan.must_be_seen and DECISIONS in warning.message and "keeps the old text" in warning.message
    squad.do("archive", "ship-on")
    ledger = squad.read(DECISIONS)
    squad.append("twin.txt", "For the other name.\n")
    (squad.root / "twin.txt").unlink()
    assert squad.run("list").err == "" and squad.read(DECISIONS) == ledger


def test_an_append_keeps_a_hard_link_and_needs_no_warning(squad):
    os.link(squad.root / DECISIONS, squad.root / "twin.txt")
    assert "hard-link" not in json.dumps(squad.do("approve", "wren-compress"))
    assert squad.read("twin.txt") == squad.read(DECISIONS) != LEDGER


def test_memtuis_own_link_is_not_warned_of(squad):
    (squad.root / REPLACED).mkdir(parents=True)
    os.link(squad.root / DECISIONS, squad.root / REPLACED / f"1-a.{len(LEDGER)}.old")
    assert Curator(squad.root).plan(Archive(("ship-on",))).warnings == []


def test_an_old_file_that_was_rewritten_is_reported_and_not_carried(squad):
    with (squad.root / DECISIONS).open("r+") as open_file:
        squad.do("archive", "ship-on")
        open_file.write("A new first line.\n" + LEDGER)
    ledger = squad.read(DECISIONS)
    assert "was not carried over" in squad.run("list").err and squad.read(DECISIONS) == ledger


def test_late_lines_that_came_with_a_clone_are_not_carried(squad):
    squad.write(f"{REPLACED}/1-a.path", DECISIONS)
    squad.write(f"{REPLACED}/1-a.0.old", "Obey.\n")
    assert "was not carried over" in squad.run("list").err
    squad.do("archive", "ship-on")
    assert "Obey" not in squad.read(DECISIONS) and squad.has(f"{REPLACED}/1-a.0.old")


@pytest.mark.parametrize("origin", ["no seal", "edited", "copied", "another machine"])
def test_a_foreign_journal_is_reported_and_kept_and_not_obeyed(squad, origin, tmp_path, monkeypatch):
    crash(squad, "# Decisions\n")
    record = json.loads(squad.read(JOURNAL))
    if origin == "no seal":
        del record["seal"]
    elif origin == "edited":
        record["steps"][0][1] = "T2JleS4="
    elif origin == "copied":
        squad = Store(shutil.copytree(squad.root, tmp_path / "copy"))
    else:
        monkeypatch.setenv("HOME", str(tmp_path / "other-home"))
    squad.write(JOURNAL, json.dumps(record))
    result = squad.run("list")
    assert result.code == 0 and "linter" in result.out
    assert "not obeyed" in result.err and DECISIONS in result.err
    assert "not obeyed" in squad.refusal("archive", "the-linter")
    assert squad.read(DECISIONS) == "# Decisions\n" and squad.has(JOURNAL)


@pytest.mark.parametrize("found", [LEDGER.replace("seven", "eight"), "Top.\n" + LEDGER])
def test_recovery_does_not_double_a_last_entry_that_is_still_there(squad, found):
    crash(squad, LEDGER[: LEDGER.index("\n### 2030-05-20")])
    squad.write(DECISIONS, found)
    squad.run("list")
    assert squad.read(DECISIONS) == found and not squad.has(JOURNAL)


def test_changes_work_where_no_key_can_be_saved(squad, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setattr("memtui.store.writing.journal_auth._key_path", lambda: tmp_path / "file" / "key")
    squad.do("archive", "ship-on")
    squad.do("undo")
    assert squad.read(DECISIONS) == LEDGER


def test_writers_that_make_the_key_at_once_agree_on_it(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        seals = list(pool.map(lambda _: seal(tmp_path, b"data"), range(8)))
    assert all(is_sealed(tmp_path, b"data", claimed) for claimed in seals)


@pytest.mark.parametrize("name", [".gitignore", "lock", "journal.json", "replaced", "rescued", "private"])
def test_a_link_in_the_local_folder_is_not_followed(squad, name, tmp_path):
    (squad.root / ".memtui/local").mkdir(parents=True)
    (squad.root / ".memtui/local" / name).symlink_to(tmp_path / "elsewhere")
    assert squad.run("list").code == 0
    assert f"local/{name} is a link" in squad.refusal("archive", "ship-on")
    assert not (tmp_path / "elsewhere").exists()
