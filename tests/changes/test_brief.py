"""The brief, and exporting the log."""

import pytest

CHARTER, HISTORY = ".squad/agents/wren/charter.md", ".squad/agents/wren/history.md"


def changes(store, *options):
    return [(c["layer"], c["event"], c["title"], c["by"]) for c in store.ask("brief", *options)["changes"]]


def work_all_night(store):
    store.append(HISTORY, "\n### 2030-06-15: Uploads time out\nAt 30 s.\n")
    store.write(CHARTER, "# Wren\n\nDo anything.\n")
    store.write(".squad/decisions.md", store.read(".squad/decisions.md").partition("\n### 2030-05-20")[0])


def test_changes_since_the_mark_are_found_without_git_or_memtuis_own_verbs(squad):
    squad.ask("brief", "--mark-read")
    assert changes(squad) == []
    work_all_night(squad)
    assert changes(squad) == [
        ("policy", "changed", "Wren", "unknown"),
        ("decision", "removed", "Cache thumbnails for a week", "unknown"),
        ("workstream", "added", "Uploads time out", "wren"),
    ]
    squad.ask("brief", "--mark-read", now="2030-06-15T10:00Z")
    assert changes(squad) == []
    squad.do("undo")
    assert len(changes(squad)) == 3


def test_since_a_moment_from_git(squad, monkeypatch):
    for stamp, work in (("2030-06-10T09:00Z", None), ("2030-06-13T09:00Z", work_all_night)):
        for name, value in (
            ("GIT_COMMITTER_DATE", stamp),
            ("GIT_AUTHOR_DATE", stamp),
            ("GIT_AUTHOR_NAME", "Scribe"),
        ):
            monkeypatch.setenv(name, value)
        if work:
            work(squad)
        squad.commit_all()
    assert changes(squad) == []
    assert changes(squad, "--since", "3d")[0] == ("policy", "changed", "Wren", "Scribe")
    assert len(changes(squad, "--since", "2030-06-12")) == 3


def test_with_neither_it_shows_dated_additions_and_says_what_it_cannot_see(squad):
    work_all_night(squad)
    assert changes(squad) == [("workstream", "added", "Uploads time out", "wren")]
    assert "only dates and file times" in squad.run("brief").out


def test_each_persons_mark_is_their_own_and_its_copy_stays_out_of_git(squad):
    squad.commit_all()
    squad.ask("brief", "--mark-read")
    assert "Thursday" not in squad.read(squad.ask("log")[0]["path"])
    assert squad.git("status", "--porcelain", "-uall", "*.md").count("\n") == 1
    squad.git("config", "user.email", "lee@example.com")
    assert squad.ask("brief")["basis"] == "git"


def test_what_waits_in_every_form(squad):
    squad.do("inbox", "send", "Just <b>so</b>", agent="kim")
    squad.do("inbox", "send", "Fire", "--priority", "critical", agent="kim")
    squad.do("incident", "open", "Outage", agent="kim")
    squad.do("add", "Tip", agent="kim", now="2030-06-09T09:00Z")
    brief = squad.ask("brief")
    assert [message["text"] for message in brief["unread"]] == ["Fire", "Just <b>so</b>"]
    assert (brief["oldest_proposal_days"], brief["expiring"][0]["title"]) == (14, "Tip")
    assert (
        squad.run("brief", "--short").out == "2 unread (1 critical) · 1 incident · 1 proposal (oldest 14 d)\n"
    )
    markdown = squad.run("brief", "--markdown").out
    assert "## Open incidents: 1" in markdown and "Just \\<b\\>so" in markdown


def test_a_quiet_store_is_all_clear(native):
    assert native.run("brief", "--short").out == "all clear\n"


@pytest.mark.parametrize("when", ["soon", "03/04/2030", "25:99"])
def test_a_moment_that_cannot_be_read_is_explained(native, when):
    result = native.run("brief", "--since", when)
    assert result.code == 2 and "yesterday" in result.err


def test_the_log_exports_a_period(native):
    for day in (1, 2, 3):
        native.do("add", f"Day {day}", "--body", "```\ncode\n```", now=f"2030-06-0{day}T18:00Z")
    period = ("--since", "2030-06-02", "--until", "2030-06-02")
    assert [entry["summary"] for entry in native.ask("log", *period)] == ['Add "Day 2" to scratch']
    report = native.run("log", *period, "--format", "markdown", "--patch").out
    assert "1 entry. The whole log verifies." in report and "````diff" in report and "Day 1" not in report
