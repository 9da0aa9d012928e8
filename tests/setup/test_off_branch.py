"""Memory that is not on the main branch: a state branch, another repository, Squad's state, and git notes."""

from pathlib import Path

import pytest

from support.store import LEDGER, Store

STATE = ".memtui/state"


@pytest.fixture
def apart(native):
    native.note("scratch/idea", "Idea", "Why: so.", sources="[x:1]")
    native.note("decisions/oil", "Oil")
    native.do("inbox", "send", "Hello", agent="wren")
    native.commit_all()
    native.do("init", "--state-branch")
    native.do("commit")
    return native


def test_what_agents_write_stays_off_the_main_branch(apart):
    assert apart.run("check", "--base", "HEAD~1").code == 0
    apart.do("add", "Note", "--workstream", "yard", agent="wren")
    apart.do("task", "add", "Sweep", agent="wren")
    apart.do("inbox", "send", "Again", agent="wren")
    assert apart.git("status", "--porcelain") == ""
    apart.do("commit")
    tops = {path.split("/")[1] for path in apart.git("ls-tree", "-r", "--name-only", "memtui-state").split()}
    assert tops == {"scratch", "workstreams", "inbox", "tasks"}
    assert len(apart.git("rev-list", "--max-parents=0", "main", "memtui-state").split()) == 2
    assert [message["tampered"] for message in apart.ask("inbox")] == [None, None]
    assert f"../{STATE}/memory/workstreams/yard/note.md" in apart.ask("context")["text"]


def test_a_promotion_across_the_two_is_one_change(apart):
    before = apart.files()
    done = apart.do("promote", "idea", "--to", "decision")
    assert {f"{STATE}/memory/scratch/idea.md", "memory/decisions/idea.md"} <= set(done["files"])
    assert done["warnings"] == []
    apart.do("undo")
    assert apart.files() == before


def test_nothing_on_the_state_branch_can_be_policy(apart):
    apart.write(f"{STATE}/memory/policies/mine.md", "# Mine\n")
    assert "Mine" not in apart.titles()


def test_a_clone_is_told_how_to_get_the_state(apart, tmp_path):
    clone = apart.clone(tmp_path / "clone")
    assert "init --state-branch" in clone.run("list").err
    clone.do("init", "--state-branch")
    assert clone.titles() == apart.titles()


def test_the_state_can_be_another_repository(native, tmp_path):
    other = Store(tmp_path / "other")
    other.write("README.md", "State.\n")
    native.configure("state:\n  repo: ../other\n")
    native.commit_all()
    assert "state.repo" in native.run("list").err
    other.commit_all()
    native.do("allow")
    native.do("add", "Idea", "--body", "Why: so.", "--source", "x:1", agent="wren")
    assert other.has("memory/scratch/idea.md")
    native.do("promote", "idea", "--to", "decision")
    native.do("commit")
    assert (native.has("memory/decisions/idea.md"), other.has("memory/scratch/idea.md")) == (True, False)
    assert native.git("status", "--porcelain") == other.git("status", "--porcelain") == ""


LIVE = LEDGER.replace("Ship on weekdays", "The live one")


def test_squads_state_branch_is_read_and_says_why_it_is_read_only(squad):
    squad.write(".squad/config.json", '{"stateBackend": "orphan"}')
    squad.commit_all()
    squad.git("switch", "--orphan", "squad-state")
    squad.write("decisions.md", LIVE)
    squad.commit_all()
    squad.git("switch", "main")
    assert squad.titles("--layer", "decision")[0] == "The live one"
    assert "The live one" in squad.ask("context", "--profile", "wren")["text"]
    assert "squad-state" in squad.refusal("archive", "the-live-one")
    squad.do("edit", ".squad/routing.md", "--text", "# Routing\n\nAll to Wren.")


def test_squads_external_folder_is_read(squad):
    squad.write(".squad/config.json", '{"stateLocation": "external", "projectKey": "shop"}')
    Store(Path.home()).write(".config/squad/projects/shop/decisions.md", LIVE)
    assert squad.titles("--layer", "decision")[0] == "The live one"
    assert "read-only" in squad.refusal("archive", "the-live-one")


def test_a_note_on_a_commit_is_scratch_that_can_be_promoted(native):
    native.commit_all()
    commit = native.git("rev-parse", "HEAD")[:12]
    names = [
        native.do("add", title, "--body", "# Why\nIt broke.", "--commit", "HEAD", agent="wren")["id"]
        for title in ("One", "Two")
    ]
    native.git("notes", "--ref=squad/otto", "add", "-m", '{"agent": "Otto", "content": "From Squad"}')
    native.git("pack-refs", "--all")
    listed = native.ask("list", "--layer", "scratch")
    assert [(m["title"], m["author"]) for m in listed] == [
        ("One", "wren"),
        ("Two", "wren"),
        ("From Squad", "Otto"),
    ]
    assert [memory["id"] for memory in listed[:2]] == names
    native.do("promote", names[1], "--to", "decision")
    assert f"commit:{commit}" in native.read("memory/decisions/two.md")
    assert "git notes" in native.refusal("archive", names[0])
    assert native.run("add", "Lost", "--commit", "nowhere").code == 2
