"""Auto memory that a renamed or moved project has left behind."""

import json
from pathlib import Path

import pytest

from memtui.layouts.claude.places import project_name
from support.store import Store

INDEX = "- [Database](db.md) — which one we use\n"
NAMES_FILES = "See `src/cart.py`, src/tax/rates.py and tools/seed.sh.\n"


def records_of(folder):
    return Store(Path.home() / ".claude/projects" / project_name(folder.as_posix()))


def leave_memory(folder, note="We use Postgres.\n", branch="main"):
    records = records_of(folder)
    session = {
        "type": "user",
        "cwd": folder.as_posix(),
        "gitBranch": branch,
        "timestamp": "2030-05-01T08:00:00Z",
    }
    records.write("a.jsonl", f'{{"type": "summary"}}\nnot JSON\n[]\n{json.dumps(session)}\n')
    records.write("memory/MEMORY.md", INDEX)
    records.write("memory/db.md", note)
    return records


def found(store):
    return store.ask("check", "--rule", "stranded-memory")


@pytest.fixture
def shop(empty):
    for path in ("CLAUDE.md", "src/cart.py", "src/tax/rates.py", "tools/seed.sh"):
        empty.write(path, "Use tabs.\n")
    return empty


def test_it_is_merged_privately_with_no_overwrite_and_can_be_undone(shop, tmp_path):
    old, new = leave_memory(tmp_path / "old-name"), records_of(shop.root)
    new.write("memory/MEMORY.md", "- [Cache](db.md) — where sessions live")
    new.write("memory/db.md", "Sessions are in Redis.\n")
    before = old.files(), new.files()
    shop.do("fix")
    assert (old.files(), new.files()) == before

    shop.do("fix", "--rule", "stranded-memory")
    assert new.files() == {
        "memory/MEMORY.md": f"- [Cache](db.md) — where sessions live\n{INDEX.replace('db', 'db-2')}".encode(),
        "memory/db.md": b"Sessions are in Redis.\n",
        "memory/db-2.md": b"We use Postgres.\n",
    }
    assert list(old.files()) == ["a.jsonl"]
    assert not shop.has(".memtui")
    shop.do("undo")
    assert (old.files(), new.files()) == before


def test_a_project_with_no_other_memory_is_told_and_can_be_fixed(empty, tmp_path):
    leave_memory(tmp_path / "old-name")
    assert "memtui fix --rule stranded-memory" in empty.run("list").err
    empty.do("fix", "--rule", "stranded-memory")
    assert empty.loaded("claude")[-1].endswith("-project/memory/MEMORY.md")
    assert not found(empty)


def test_notes_that_name_this_projects_files_are_found_from_anywhere(shop, tmp_path):
    leave_memory(tmp_path / "far/away", NAMES_FILES)
    [finding] = found(shop)
    assert "this project has 3 files that its notes name" in finding["message"]
    shop.write(".memtui/config.yaml", "home_files: false\n")
    assert not found(shop)


def test_a_branch_and_a_commit_are_evidence(shop, tmp_path):
    shop.commit_all()
    shop.git("branch", "faster-cart")
    leave_memory(tmp_path / "far/away", f"Fixed in {shop.git('rev-parse', 'HEAD')}", branch="faster-cart")
    assert len(found(shop)) == 1


def test_another_projects_memory_is_never_offered(shop, tmp_path):
    leave_memory(tmp_path / "far/away", "See README.md, `package.json` and src/index.ts.\n")
    leave_memory(tmp_path / "blog", "See `src/posts.py`.\n")
    leave_memory(tmp_path / "game", branch="new-levels")
    leave_memory(tmp_path / "alive", NAMES_FILES)
    (tmp_path / "alive").mkdir()
    assert not found(shop)


def test_a_guess_from_the_path_alone_is_made_only_if_nothing_else_fits(shop, tmp_path):
    leave_memory(tmp_path / "one")
    assert "It may be this project" in found(shop)[0]["message"]
    (tmp_path / "neighbour/.git").mkdir(parents=True)
    assert not found(shop)
    leave_memory(tmp_path / "neighbour")
    assert found(shop)
    leave_memory(tmp_path / "two")
    assert not found(shop)
