"""The audit log holds only text that would otherwise be lost, and nothing of a private change."""

import re
import shutil
from pathlib import Path

import pytest

from support.store import LEDGER, PROPOSAL

DECISIONS, ARCHIVE = ".squad/decisions.md", ".squad/decisions-archive.md"
INBOX = ".squad/decisions/inbox/wren-compress.md"
FINDINGS = "".join(f"Finding {number} of the survey.\n" for number in range(40))
SURVEY = f"\n### 2030-05-25: Survey\n**By:** Otto\n{FINDINGS}"
RULES = "## Tests\n\nAlways run the whole suite before you push.\n\n## Style\n\nUse tabs in every makefile.\n"


def log_text(store):
    return "".join(path.read_text("utf-8") for path in store.root.glob(".memtui/audit/*/*.md"))


@pytest.fixture
def survey(squad):
    squad.append(DECISIONS, SURVEY)
    return squad


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_move_its_undo_and_its_redo_copy_no_text_and_still_show_it(survey, end):
    survey.write(DECISIONS, survey.read(DECISIONS).replace("\n", end).removesuffix("\r\n"))
    before = survey.files()
    survey.do("archive", "survey")
    after = survey.files()
    for verb, files in (("undo", before), ("redo", after), ("undo", before)):
        survey.do(verb)
        assert survey.files() == files
    assert "Finding" not in log_text(survey) and log_text(survey).count("\n") < 90
    for entry in survey.ask("log", "--patch"):
        assert "-Finding 7 of" in entry["diff"] and "+Finding 7 of" in entry["diff"]


def test_an_undo_does_not_repeat_the_text_of_its_entry(squad):
    squad.do("edit", "ship-on", "--text", f"### 2030-05-02: Ship on weekdays\n{FINDINGS}")
    edited = squad.files()
    squad.do("undo")
    squad.do("redo")
    assert squad.files() == edited and log_text(squad).count("Finding 7 of") == 1


def test_a_moved_text_that_memtui_then_edits_keeps_its_diff_its_history_and_its_undo(squad):
    squad.append(INBOX, FINDINGS)
    before = squad.files()
    first = squad.do("approve", "wren-compress")["entry"]
    text = squad.ask("show", "compress-uploads")["text"]
    squad.do("edit", "compress-uploads", "--text", text.replace("Finding 7", "Result 7"))
    assert "+Finding 7 of" in squad.ask("log", first, "--patch")[0]["diff"]
    assert len(squad.ask("history", "compress-uploads")) >= 2
    assert "Undo the later change first" in squad.refusal("undo", first)
    squad.do("undo")
    squad.do("undo")
    assert squad.files() == before


def test_undo_of_a_move_whose_text_was_deleted_is_refused_unless_git_has_it(survey, tmp_path):
    survey.commit_all()
    before = survey.files()
    survey.do("archive", "survey")
    (survey.root / ARCHIVE).unlink()
    (survey.root / ".git").rename(tmp_path / "git")
    assert f"{ARCHIVE} has been edited since" in survey.refusal("undo")
    assert f"lines moved to {ARCHIVE}:" in survey.run("log", "--patch").out
    (tmp_path / "git").rename(survey.root / ".git")
    survey.do("undo")
    assert survey.files() == before


def test_accept_leaves_committed_text_to_git(empty, tmp_path):
    empty.write("CLAUDE.md", RULES)
    empty.commit_all()
    empty.append("CLAUDE.md", "\n## Docs\n\nWrite the manual in plain words.\n")
    approved = empty.read("CLAUDE.md")
    empty.do("accept")
    assert "whole suite" not in log_text(empty) and "plain words" in log_text(empty)
    empty.write("CLAUDE.md", approved.replace("Always", "Never"))
    empty.commit_all()
    [change] = empty.ask("queue")

    shallow = empty.clone(tmp_path / "shallow", "--depth", "1")
    assert "git fetch --unshallow" in shallow.refusal("restore", change["id"])
    assert "has the approved text" in shallow.run("accept", "--yes").err
    empty.do("restore", change["id"])
    assert empty.read("CLAUDE.md") == approved


def test_a_long_rejected_proposal_is_renamed_and_the_log_is_marked_as_generated(squad):
    squad.append(INBOX, FINDINGS + "The door code is plum-7731.\n")
    squad.commit_all()
    before = squad.files()
    squad.do("reject", "wren-compress", "--reason", "Too slow")
    squad.do("commit")
    assert "Finding" not in log_text(squad) and squad.git("status", "--porcelain") == ""
    assert f"R100\t{INBOX}\t.memtui/rejected/" in squad.git("show", "--name-status")
    attributes = squad.git("check-attr", "--all", squad.ask("log")[0]["path"])
    assert "linguist-generated: set" in attributes and "gitlab-generated: set" in attributes

    squad.write(".squad/decisions/inbox/again.md", PROPOSAL + FINDINGS)
    assert "Too slow" in squad.run("approve", "again.md", "--dry-run").out
    (squad.root / ".squad/decisions/inbox/again.md").unlink()
    shutil.rmtree(squad.root / ".git")
    squad.do("undo")
    assert squad.files() == before
    squad.do("redo")
    [kept] = [path for path in squad.files() if path.startswith(".memtui/rejected/")]
    squad.do("redact", kept, "--text", "plum-7731")
    assert not any(b"plum-7731" in content for content in squad.files(everything=True).values())


def test_private_changes_leave_nothing_in_the_repository_and_undo_in_order(empty, tmp_path):
    folder = Path.home() / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(empty.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [Tax](tax.md) — rates\n")
    (folder / "tax.md").write_text("The portal takes plum-7731.\n")
    empty.write("CLAUDE.md", RULES)
    empty.commit_all()
    before = empty.files(everything=True)
    empty.do("archive", "tax")
    assert empty.files(everything=True) == before and not empty.has(".memtui")

    empty.do("archive", "style")
    empty.do("restore", "tax")
    empty.do("commit")
    assert [entry["action"] for entry in empty.ask("log")] == ["restore", "archive", "archive"]
    assert empty.clone(tmp_path / "clone").run("log", "--verify").out == "1 entry checked, 0 problems.\n"
    for _ in range(3):
        empty.do("undo")
    assert empty.files() == before and (folder / "tax.md").exists()

    empty.do("redact", "tax", "--text", "plum-7731")
    kept = [*Path.home().glob(".local/**/*"), *empty.root.glob(".memtui/**/*")]
    assert not [path for path in kept if path.is_file() and b"plum-7731" in path.read_bytes()]


def test_an_entry_of_a_later_format_asks_for_an_upgrade(squad):
    squad.do("archive", "ship-on")
    path = squad.ask("log")[0]["path"]
    squad.write(path, squad.read(path).replace('"format": 2', '"format": 3'))
    assert "upgrade memtui" in squad.run("log", "--verify").out
    assert "no change to undo" in squad.refusal("undo") and squad.read(DECISIONS) != LEDGER
