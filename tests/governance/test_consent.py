"""A project's own files cannot point memtui at a folder outside it until the person agrees."""

import os
import time
from pathlib import Path

import pytest

from memtui.store.cache import files as cache_files
from support.store import Store


@pytest.fixture
def notes(tmp_path):
    store = Store(tmp_path / "notes")
    store.note("scratch/mine", "Mine", "My own words.", created="2020-01-01")
    store.commit_all()
    return store


@pytest.fixture
def clone(native, notes, tmp_path):
    native.note("decisions/oil", "Oil")
    native.configure("state: {repo: ../notes}\n")
    native.commit_all()
    return native.clone(tmp_path / "clone")


def test_until_the_person_answers_the_folder_is_not_read_and_nothing_is_written(clone, notes):
    listed = clone.run("list")
    assert "Mine" not in listed.out and "Oil" in listed.out
    assert str(notes.root) in listed.err and "memtui allow" in listed.err
    assert "memtui allow" in clone.refusal("add", "Idea")
    assert "memtui allow" in clone.refusal("inbox", "send", "Hello", agent="ada")
    assert "only a person" in clone.refusal("allow", agent="ada")
    assert clone.run("allow").code == 1
    assert "Mine" not in clone.titles()


def test_a_yes_counts_for_one_clone_and_one_folder(clone, native, notes, tmp_path):
    assert clone.do("allow") == [{"folder": str(notes.root), "allowed": True}]
    assert "Mine" in clone.titles()
    assert clone.git("status", "--porcelain") == ""
    assert "Mine" not in native.titles()
    notes.root.rename(tmp_path / "diary")
    clone.configure("state: {repo: ../diary}\n")
    assert "Mine" not in clone.titles()


def test_a_script_consents_by_a_flag_and_previews_show_the_real_path(clone, notes):
    preview = clone.ask("--allow-folder", str(notes.root), "tidy", "--dry-run")
    assert f"{notes.root}/memory/scratch/mine.md" in preview["diff"]
    assert preview["real_paths"][".memtui/state/memory/scratch/mine.md"].startswith(str(notes.root))
    assert f"{notes.root}/memory/scratch/mine.md" in clone.run("tidy", "--dry-run").out


def test_after_a_no_the_rest_of_the_store_can_be_changed(clone, notes):
    before = notes.files()
    clone.do("allow", "--deny")
    clone.do("add", "Idea")
    assert clone.titles() == ["Oil", "Idea"]
    assert notes.files() == before


def wrote_here(clone):
    clone.write(".memtui/local/.gitignore", "*\n")


def read_here(clone):
    cache_files.save(clone.root, "readings", b"")


@pytest.mark.parametrize("earlier_use", [wrote_here, read_here])
def test_a_clone_that_an_earlier_release_used_keeps_working(clone, earlier_use):
    earlier_use(clone)
    clone.do("add", "Idea")
    assert {"Mine", "Idea"} <= set(clone.titles())


@pytest.mark.parametrize("earlier_use", [wrote_here, read_here])
def test_earlier_use_does_not_cover_a_config_that_was_pulled_since(clone, earlier_use):
    earlier_use(clone)
    os.utime(clone.root / ".memtui/config.yaml", (time.time() + 60,) * 2)
    assert "Mine" not in clone.titles()


def test_a_clone_cannot_bring_the_signs_of_earlier_use(clone, native, tmp_path):
    wrote_here(native)
    native.git("add", "--force", ".memtui/local")
    native.commit_all()
    assert "Mine" not in native.clone(tmp_path / "second").titles()


def test_a_cloned_link_to_a_repository_is_neither_written_nor_logged(native, notes):
    native.configure("state: {branch: memtui-state}\n")
    (native.root / ".memtui/state").symlink_to(notes.root)
    native.commit_all()
    notes.note("scratch/unsaved", "Unsaved")
    native.refusal("tidy")
    native.do("commit")
    assert "unsaved" in notes.git("status", "--porcelain")


def test_cloned_local_settings_cannot_move_the_auto_memory_unasked(empty):
    (Path.home() / "diary").mkdir()
    (Path.home() / "diary/monday.md").write_text("# Monday\n\nRain.\n")
    empty.write("CLAUDE.md", "## Tests\n\nRun them.\n")
    empty.git("init")
    empty.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/diary"}')
    assert "Monday" in empty.titles()
    empty.commit_all()
    assert "Monday" not in empty.titles()
    empty.do("allow")
    assert "Monday" in empty.titles()


@pytest.mark.parametrize(("key", "is_read"), [("enter", True), ("r", False)])
def test_the_app_asks_when_it_opens_and_again_from_set_up(clone, launch, key, is_read):
    app = launch(clone).sees("Use a folder outside this project?", "notes").press("escape").lacks("Mine")
    app.press(":set-up", "enter").sees("Use a folder outside this project?").press(key)
    assert ("Mine" in app.text) is is_read
    assert "outside this project" not in clone.run("list").err
