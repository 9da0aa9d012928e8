"""The audit log, undo and redo."""

import pytest
import yaml

from support.store import LEDGER, NOW

DECISIONS = ".squad/decisions.md"
TO_API = ("--to", "workstream", "--workstream", "api")


def test_an_entry_is_markdown_with_the_diffs_as_its_body(squad):
    squad.do("approve", "wren-compress", "--reason", "Disk: 90% full")
    [entry] = squad.ask("log")
    _, header, body = squad.read(entry["path"]).split("---\n", 2)
    keys = yaml.safe_load(header)
    assert entry["path"] == f".memtui/audit/2030-06/{keys['id']}.md"
    assert (keys["time"], keys["action"], keys["reason"]) == (NOW, "approve", "Disk: 90% full")
    assert (keys["actor"], keys["parents"]) == ("Pat Tester <pat@example.com>", [])
    assert {"id", "path", "layer", "text_sha256", "old_id"} <= keys["subjects"][0].keys()
    assert "+### 2030-06-15: Compress uploads" in body and "Compression halves" not in body


def test_undo_walks_back_and_redo_forward(native):
    native.note("scratch/a1", "First")
    states = [native.files()]
    for move in (TO_API, ("--to", "decision", "--source", "x:1", "--why", "So")):
        native.do("promote", "a1", *move)
        states.append(native.files())
    for verb, state in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)):
        native.do(verb)
        assert native.files() == states[state]
    assert native.run("log", "--verify").out == "7 entries checked, 0 problems.\n"


@pytest.mark.parametrize(
    "content",
    [
        b"# Note\r\n\r\nmixed\nends\r\nno final newline",
        b"\xef\xbb\xbf# Note\n\nwith a BOM  \n",
        "# Note\r\n\r\nfrom PowerShell\r\n".encode("utf-16"),
        b"# Note\n\ncaf\xe9 \x1b[31m\n```diff\n@@ -1 +1 @@\n```\n---\n",
        "# Note\n\n⟦crlf⟧ ⟦u001B⟧ \u202e\n".encode(),
    ],
)
def test_undo_gives_back_any_bytes(native, content):
    native.write("memory/scratch/note.md", content)
    before = native.files()
    native.do("promote", "note", *TO_API)
    native.do("undo")
    assert native.files() == before


def test_undo_keeps_what_an_agent_appended_since(squad):
    squad.do("approve", "wren-compress")
    later = "\n### 2030-06-16: Later\n**By:** Otto\n"
    squad.append(DECISIONS, later)
    squad.do("undo")
    assert squad.read(DECISIONS) == LEDGER + later


def test_undo_refuses_with_the_diff_over_a_conflicting_edit(squad):
    squad.do("approve", "wren-compress")
    squad.write(DECISIONS, squad.read(DECISIONS).replace("halves", "quarters"))
    message = squad.refusal("undo")
    assert f"{DECISIONS} has been edited since" in message and "+**Author:** Wren" in message


def test_a_plain_undo_leaves_a_colleagues_change_alone(squad):
    entry = squad.do("approve", "wren-compress")["id"]
    squad.git("config", "--global", "user.email", "lee@example.com")
    assert "you have no change to undo" in squad.refusal("undo")
    squad.do("undo", entry)
    assert squad.read(DECISIONS) == LEDGER


def test_the_log_follows_a_memory_through_its_ids_and_can_be_filtered(squad):
    squad.do("approve", "wren-compress")
    squad.do("demote", "compress-uploads", "--to", "workstream")
    squad.do("add", "Unrelated")
    assert [entry["action"] for entry in squad.ask("log", "compress-uploads")] == ["demote", "approve"]
    assert len(squad.ask("log", "--action", "add", "--actor", "pat@")) == 1
    assert squad.ask("log", "--actor", "nobody") == []


@pytest.mark.parametrize(
    ("old", "new"), [("Pat Tester", "Lee"), ("**Author:** Wren", "Lee"), ("Fine", "Bad")]
)
def test_verify_names_an_edited_entry_and_undo_will_not_trust_it(squad, old, new):
    squad.do("approve", "wren-compress", "--reason", "Fine")
    [entry] = squad.ask("log")
    squad.write(entry["path"], squad.read(entry["path"]).replace(old, new))
    result = squad.run("log", "--verify")
    assert result.code == 1 and entry["path"] in result.out
    assert "cannot be trusted" in squad.refusal("undo", entry["id"])


def test_a_missing_parent_is_a_warning(native):
    native.do("add", "One")
    native.do("add", "Two")
    (native.root / native.ask("log")[1]["path"]).unlink()
    result = native.run("log", "--verify")
    assert result.code == 0 and "warning" in result.out and "is missing" in result.out


def test_text_that_git_ignores_stays_out_of_the_shared_log(squad):
    squad.write(".gitignore", ".squad/decisions/inbox/\n")
    squad.commit_all()
    before = squad.files()
    squad.do("reject", "wren-compress")
    assert not squad.has(".memtui") and "halves" in squad.ask("log", "--patch")[0]["diff"]
    squad.do("undo")
    assert squad.files() == before


def test_commit_takes_only_what_memtui_changed(squad):
    squad.commit_all()
    squad.write("staged.txt", "mine")
    squad.git("add", "staged.txt")
    squad.append(".squad/agents/wren/history.md", "An agent's line.\n")
    squad.do("approve", "wren-compress")
    assert squad.git("rev-list", "--count", "HEAD") == "1\n"
    squad.do("commit")
    assert squad.git("status", "--porcelain").split("\n")[:-1] == [
        " M .squad/agents/wren/history.md",
        "A  staged.txt",
    ]
    assert "Compress uploads" in squad.git("log", "-1", "--format=%s")


def test_the_config_can_ask_for_a_commit_after_each_change(native):
    native.configure("commit: true\n")
    native.commit_all()
    native.do("add", "Kept")
    assert native.git("status", "--porcelain") == ""


def test_everything_but_commit_works_where_git_is_not_installed(squad, monkeypatch):
    squad.commit_all()
    monkeypatch.setenv("PATH", "")
    squad.do("approve", "wren-compress")
    squad.do("undo")
    assert squad.read(DECISIONS) == LEDGER
    assert "not in a git repository" in squad.refusal("commit")
