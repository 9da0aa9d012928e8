"""A change is planned again before it is written, and that plan sees what no watcher has reported."""

import json
from threading import Event

import pytest

from memtui.actions.queue.approve import Approve
from memtui.curator.curator import Curator
from memtui.errors import Blocked, Stale
from support.store import Store

NOTE = "memory/scratch/kiln.md"


class Review:
    """A watched store, with the preview of its one proposal."""

    def __init__(self, store):
        self.store = store
        self.curator = Curator(store.root)
        self.curator.watch(Event())
        [proposal] = self.curator.snapshot.proposals
        self.plan = self.curator.plan(Approve((proposal.id,)))

    def apply(self):
        return self.curator.apply(self.plan)


@pytest.fixture
def review(native):
    native.write("tests/test_kiln.py", "def test_kiln(): ...\n")
    native.note("scratch/kiln", "Kiln", "Let the kiln cool overnight. Why: pots crack.")
    flags = ("--to", "policy", "--source", "https://example.com/1", "--enforced-by", "tests/test_kiln.py")
    native.do("propose", "kiln", *flags, agent="kim")
    native.git("init")
    return Review(native)


def test_an_edit_that_the_watcher_has_not_reported_stops_it(review):
    review.store.append(NOTE, "Or open it at once.\n")
    with pytest.raises(Stale):
        review.apply()
    assert not review.store.has("memory/policies/kiln.md")


def test_a_gate_sees_a_file_that_has_gone_since(review):
    (review.store.root / "tests/test_kiln.py").unlink()
    with pytest.raises(Blocked, match="test_kiln"):
        review.apply()


def test_a_file_that_git_has_begun_to_ignore_stays_out_of_the_shared_log(review):
    review.store.write(".gitignore", "memory/\n")
    entry = review.apply().entry
    assert all(diff.private for diff in entry.files if diff.path.startswith("memory/"))


def test_a_personal_file_that_git_has_stopped_tracking_stays_out_of_the_shared_log(empty):
    empty.write("CLAUDE.local.md", "# Mine\n\n## Kiln\n\nLet it cool.\n\n## Glaze\n\nStir it.\n")
    empty.commit_all()
    empty.do("propose", "CLAUDE.local.md:3", "--text", "## Kiln\n\nLet it cool overnight.", agent="kim")
    review = Review(empty)
    empty.git("rm", "--cached", "CLAUDE.local.md")
    [diff] = [diff for diff in review.apply().entry.files if diff.path == "CLAUDE.local.md"]
    assert diff.private


def test_a_git_note_that_was_removed_since_stops_it(native):
    native.commit_all()
    note = native.do("add", "Kiln", "--body", "Why: pots crack.", "--commit", "HEAD", agent="kim")
    native.do("propose", note["id"], "--to", "decision", agent="kim")
    review = Review(native)
    native.git("notes", "--ref=memtui", "remove")
    with pytest.raises(Stale):
        review.apply()


def test_a_folder_that_the_person_has_refused_since_is_not_written(native, tmp_path):
    notes = Store(tmp_path / "notes")
    notes.write("MEMORY.md", "- [Kiln](kiln.md)\n")
    notes.write("kiln.md", "# Kiln\n\nLet it cool.\n")
    native.write(".claude/settings.json", json.dumps({"autoMemoryDirectory": str(notes.root)}))
    native.do("allow")
    native.do("propose", "kiln", "--text", "# Kiln\n\nOpen it at once.", agent="kim")
    review = Review(native)
    Curator(native.root).allow_folder(notes.root, is_allowed=False)
    with pytest.raises(Stale):
        review.apply()
    assert "Let it cool" in notes.read("kiln.md")


def test_a_folder_that_needs_consent_since_its_setting_is_tracked_is_not_written(native, tmp_path):
    notes = Store(tmp_path / "notes")
    notes.write("MEMORY.md", "- [Kiln](kiln.md)\n")
    notes.write("kiln.md", "# Kiln\n\nLet it cool.\n")
    native.commit_all()
    native.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": str(notes.root)}))
    native.do("propose", "kiln", "--text", "# Kiln\n\nOpen it at once.", agent="kim")
    review = Review(native)
    native.git("add", "--force", ".claude/settings.local.json")
    with pytest.raises(Stale):
        review.apply()
    assert "Let it cool" in notes.read("kiln.md")
