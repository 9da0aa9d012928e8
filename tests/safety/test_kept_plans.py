"""A plan is written without being made again only while nothing that it was made from has changed."""

from datetime import datetime, timedelta
from threading import Event

import pytest

from memtui.actions.lifecycle.state_and_log import AppendLog
from memtui.actions.queue.approve import Approve
from memtui.curator.curator import Curator
from memtui.errors import Blocked, Stale
from support.calls import counting_calls
from support.store import NOW

NOTE = "memory/scratch/kiln.md"


class Review:
    """A watched store, with the preview of its one proposal."""

    def __init__(self, store):
        self.store = store
        self.now = datetime.fromisoformat(NOW)
        self.curator = Curator(store.root, clock=lambda: self.now)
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


def test_an_approval_in_an_unchanged_store_is_planned_once(review):
    with counting_calls() as calls:
        review.apply()
    assert calls["make_plan"] == 0
    assert review.store.has("memory/policies/kiln.md") and not review.store.has(NOTE)
    assert review.store.run("log", "--verify").code == 0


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


def test_after_midnight_it_is_planned_for_the_new_day(review):
    review.now += timedelta(days=1)
    assert review.apply().plan.basis.snapshot.context.today == review.now.date()


def test_an_agents_note_is_planned_once(native):
    with counting_calls() as calls:
        native.do("jot", "Fired the kiln", agent="kim")
    assert calls["make_plan"] == 1


def test_a_fresh_addition_is_planned_again_if_another_was_quicker(native):
    curator = Curator(native.root)
    plan = curator.plan(AppendLog("Fired the kiln"))
    native.do("jot", "Glazed the pots", agent="kim")
    [edit] = curator.apply(plan, is_fresh=True).plan.change.edits
    assert "Glazed the pots" in native.read(edit.path) and "Fired the kiln" in native.read(edit.path)
