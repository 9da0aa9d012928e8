"""Undo and redo after git, an agent or an editor has changed the same files."""

import pytest

from support.store import LEDGER

DECISIONS, ARCHIVE = ".squad/decisions.md", ".squad/decisions-archive.md"
SHIP = LEDGER[LEDGER.index("### 2030-05-02") : LEDGER.index("\n### 2030-05-20")]
STEPS = "- Pull.\n- Build.\n- Lint.\n"


def test_an_equal_line_in_another_section_is_left_alone(empty):
    empty.write("CLAUDE.md", f"# P\n\n## Web\n\n{STEPS}\n## API\n\n{STEPS}- Test.\n")
    empty.do("edit", "claude:CLAUDE.md#web", "--text", f"## Web\n\n{STEPS}- Test.\n")
    empty.write("CLAUDE.md", empty.read("CLAUDE.md").replace("- Test.", "- Test twice.", 1))
    assert "has been edited since" in empty.refusal("undo")


def test_a_twin_with_the_same_context_is_not_taken_for_the_edited_line(empty):
    body = f"{STEPS}- Test.\n{STEPS}"
    empty.write("CLAUDE.md", f"# P\n\n## Web\n\n{body.replace('Test', 'Wait')}\n## API\n\n{body}")
    empty.do("edit", "claude:CLAUDE.md#web", "--text", f"## Web\n\n{body}")
    edited = empty.read("CLAUDE.md")
    empty.write("CLAUDE.md", edited.replace("- Test.", "- Test twice.", 1))
    assert "has been edited since" in empty.refusal("undo")
    empty.write("CLAUDE.md", edited + "\n## Docs\n\nNew.\n")  # an append moves no line
    empty.do("undo")
    assert empty.read("CLAUDE.md") == edited.replace("Test", "Wait", 1) + "\n## Docs\n\nNew.\n"


@pytest.mark.parametrize("stash", [["stash"], ["stash", "-u", "--", ".squad"]])
def test_what_git_put_back_is_not_doubled_and_redo_is_whole(squad, stash):
    squad.commit_all()
    before = squad.files()
    squad.do("archive", "ship-on")
    after = squad.files()
    squad.git(*stash)
    assert "already done" in squad.run("undo", "--yes").err
    assert squad.files() == before
    squad.do("redo")
    assert squad.files() == after
    squad.do("undo")
    assert squad.files() == before


def test_one_of_two_entries_is_back(squad):
    ledger = LEDGER + "\n### 2030-05-25: Drop old logs\n**Why:** They fill the disk.\n"
    squad.write(DECISIONS, ledger)
    squad.do("archive", "ship-on", "drop-old")
    after = squad.files()
    squad.write(DECISIONS, LEDGER)
    squad.do("undo")
    assert squad.read(DECISIONS) == ledger and not squad.has(ARCHIVE)
    squad.do("redo")
    assert squad.files() == after


def test_an_entry_that_an_agent_put_back_at_the_end_stays_there(squad):
    squad.do("archive", "ship-on")
    squad.append(DECISIONS, "\n" + SHIP + "\n### 2030-06-14: Later\nText.\n")
    ledger = squad.read(DECISIONS)
    squad.do("undo")
    assert squad.read(DECISIONS) == ledger and not squad.has(ARCHIVE)
    squad.do("redo")
    assert "Monday" not in squad.read(DECISIONS) and "Monday" in squad.read(ARCHIVE)


@pytest.mark.parametrize("change", [("Thursday", "Friday"), ("2030-05-02", "2030-06-14")])
def test_an_entry_that_came_back_changed_keeps_the_archives_copy(squad, change):
    squad.do("archive", "ship-on")
    squad.append(DECISIONS, "\n" + SHIP.replace(*change))
    assert "already has some of the text" in squad.refusal("undo")


def test_a_line_inserted_into_the_added_text_is_a_conflict(squad):
    squad.do("approve", "wren-compress")
    squad.write(DECISIONS, squad.read(DECISIONS).replace("Uploads fill", "An agent's line.\nUploads fill"))
    assert "has been edited since" in squad.refusal("undo")


def test_a_moved_file_that_is_back_already_only_loses_its_copy(native):
    native.note("scratch/tip", "Tip")
    before = native.files()
    native.do("archive", "tip")
    native.note("scratch/tip", "Tip")
    native.do("undo")
    assert native.files() == before


def test_text_that_a_later_change_moved_on_is_not_taken_for_undone(squad):
    entry = squad.do("approve", "wren-compress")["id"]
    squad.do("archive", "compress-uploads")
    assert "Undo the later change first" in squad.refusal("undo", entry)


def test_a_file_that_was_moved_on_by_hand_is_not_taken_for_undone(native):
    native.note("scratch/tip", "Tip")
    native.do("promote", "tip", "--to", "workstream", "--workstream", "api")
    folder = native.root / "memory/workstreams/api"
    (folder / "tip.md").rename(folder / "hint.md")
    assert "moved to memory/workstreams/api/hint.md" in native.refusal("undo")


def test_undo_adds_no_second_section_when_the_first_came_back_reformatted(empty):
    text = "## Web\n\n- Use pnpm.\n- Run the tests.\n\n## API\n\n- Use uv.\n- Run the tests.\n"
    empty.write("CLAUDE.md", text)
    empty.do("archive", "api")
    empty.write("CLAUDE.md", text.replace("Run the", "Run all"))
    empty.run("undo", "--yes")
    assert empty.read("CLAUDE.md").count("## API") == 1


def test_undo_adds_no_second_index_entry_when_the_first_came_back_reworded(empty):
    for name in "abc":
        empty.write(f".claude/memory/{name}.md", f"# Note {name}\n")
    empty.write(".claude/memory/MEMORY.md", "".join(f"- [{name}]({name}.md) — about it\n" for name in "abc"))
    empty.do("archive", ".claude/memory/b.md")
    empty.write(".claude/memory/b.md", "# Note b\n")
    empty.append(".claude/memory/MEMORY.md", "- [Bee](b.md) — again\n")
    empty.run("undo", "--yes")
    assert empty.read(".claude/memory/MEMORY.md").count("(b.md)") == 1


def test_the_change_that_created_an_archive_is_undone_after_more_was_archived(squad):
    first = squad.do("archive", "ship-on")["id"]
    squad.append(DECISIONS, "\n### 2030-06-01: Rotate logs\nEvery night.\n")
    squad.do("archive", "rotate-logs")
    archived = squad.files()
    for _ in range(2):
        squad.do("undo", first)
        assert SHIP in squad.read(DECISIONS) and "Monday" not in squad.read(ARCHIVE)
        assert "Every night." in squad.read(ARCHIVE)
        squad.do("redo", first)
        assert squad.files() == archived
