"""An owner's review of a workstream."""

import pytest

HISTORY = ".squad/agents/wren/history.md"


@pytest.fixture
def store(native):
    native.note("workstreams/api/2030-06-01", "Log", author="kim")
    native.note("workstreams/api/limits", "Limits", "100 a minute.", author="kim")
    native.note("workstreams/api/old", "Old", author="kim")
    native.note("workstreams/api/state", "State", kind="state")
    native.note("workstreams/web/other", "Other")
    native.do("review", "api", "--mark")
    return native


def changes(store, name="api"):
    return [(change["event"], change["title"]) for change in store.ask("review", name)["changes"]]


def change_as_an_agent(store):
    store.note("workstreams/api/limits", "Limits", "900 a minute.", author="kim")
    store.note("workstreams/api/new", "New", author="lee")
    store.append("memory/workstreams/api/2030-06-01.md", "\nMore.\n")
    (store.root / "memory/workstreams/api/old.md").unlink()


def test_it_shows_what_was_added_changed_and_removed_with_the_state_above_the_log(store):
    assert changes(store) == []
    change_as_an_agent(store)
    assert changes(store) == [("changed", "Limits"), ("added", "New"), ("removed", "Old"), ("changed", "Log")]
    printed = store.run("review", "api").out
    assert printed.index("state api/state") < printed.index("{+900+}") < printed.index("+ More.")
    assert "added api/new, by lee" in printed


def test_it_says_who_from_git_or_the_audit_log_and_admits_when_it_cannot(store, monkeypatch):
    def maker():
        return store.ask("review", "api")["changes"][0]["by"]

    store.commit_all()
    store.note("workstreams/api/limits", "Limits", "900 a minute.", author="kim")
    assert maker() == "unknown (its author is kim)"
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2030-06-15T10:00:00Z")
    store.git("commit", "-am", "Raise", "--author", "Bot <bot@example.com>")
    assert maker().startswith("Bot (commit ")
    store.do("edit", "limits", "--text", "# Limits\n\n200.\n")
    assert maker() == "Pat Tester (edit)"


def test_revert_puts_each_kind_of_change_back(store):
    before = {path: text for path, text in store.files().items() if "/api/" in path}
    change_as_an_agent(store)
    for name in ("limits", "new", "api/old", "2030-06-01"):
        store.do("revert", "api", name)
    assert changes(store) == []
    assert before.items() <= store.files().items() and store.has("memory/archive/workstreams/api/new.md")


def test_a_mark_keeps_only_new_text_and_works_in_a_fresh_clone(store, tmp_path):
    store.note("workstreams/api/new", "New", "Fresh words.")
    store.do("review", "api", "--mark")
    entry = store.read(store.ask("log")[0]["path"])
    assert "Fresh words." in entry and "100 a minute" not in entry
    store.commit_all()
    clone = store.clone(tmp_path / "clone", "--depth", "1")
    clone.note("workstreams/api/limits", "Limits", "900 a minute.", author="kim")
    assert "[-100-]" in clone.run("review", "api").out


def test_a_mark_can_be_pinned_undone_and_is_for_owners(store):
    read = store.ask("review", "api")["hash"]
    change_as_an_agent(store)
    assert "not the one that was reviewed" in store.refusal("review", "api", "--mark", "--expect", read)
    store.do("review", "api", "--mark")
    store.do("undo")
    assert len(changes(store)) == 4
    store.configure("owners:\n  workstreams:\n    api: [lee@example.com]\n")
    assert "lee@example.com" in store.refusal("review", "api", "--mark")


def test_a_squad_entry_is_followed_through_a_new_heading_and_a_deletion(squad):
    original = squad.read(HISTORY)
    squad.do("review", "wren", "--mark")
    squad.write(HISTORY, original.replace("is slow", "is slow (consolidated)"))
    assert changes(squad, "wren") == [("changed", "The linter is slow (consolidated)")]
    squad.write(HISTORY, "# Wren\n\n## Learnings\n")
    assert changes(squad, "wren") == [("removed", "2030-05-10: The linter is slow")]
    squad.do("revert", "wren", "the-linter-is-slow")
    assert squad.read(HISTORY) == original
