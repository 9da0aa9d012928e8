"""When a memory was written and changed, and by whom."""

import os
import shutil
from datetime import datetime

from memtui.curator.curator import Curator
from memtui.curator.gathering import Evidence, gather
from memtui.queries.budget.fit import plan_by_age
from memtui.store.git.command import GitCommand
from support.store import Store

RULES = (
    "## Style\nIndent with tabs, and never mix them with spaces.\n\n"
    "## Tests\nRun the whole suite before you push a branch.\n"
)
TOPIC = "---\nname: cache\n---\nThumbnails are cached for a week.\nThe cache is on the local disk.\n"


def commit(store, day, author="Ada", message="Save"):
    if not store.has(".git"):
        store.git("init")
    store.git("add", "--all")
    store.git("commit", f"--date={day}T12:00:00Z", f"--author={author} <{author}@example.com>", "-m", message)


def change_of(store, name):
    shown = store.ask("show", name)
    return shown["changed"], shown["changed_by"], shown["changed_source"]


def set_file_time(store, path, day):
    seconds = datetime.fromisoformat(f"{day}T12:00").timestamp()
    os.utime(store.root / path, (seconds, seconds))


def test_a_block_keeps_its_date_past_moves_whitespace_and_ignored_commits(empty):
    empty.write("CLAUDE.md", RULES)
    commit(empty, "2030-01-05")
    style, tests = RULES.split("\n\n")
    empty.write("CLAUDE.md", f"{tests}\n{style}\n".replace("\n", "  \r\n"))
    commit(empty, "2030-02-05", "Bo")
    empty.write("CLAUDE.md", empty.read("CLAUDE.md").replace("whole", "*whole*"))
    commit(empty, "2030-03-05", "Bo")
    empty.write(".git-blame-ignore-revs", f"# Format\n{'0' * 40}\n{empty.git('rev-parse', 'HEAD')}")
    empty.write("CLAUDE.md", "## New\nNot committed yet.\n\n" + empty.read("CLAUDE.md"))
    set_file_time(empty, "CLAUDE.md", "2030-06-01")

    assert {m["title"]: (m["changed"], m["changed_by"], m["changed_source"]) for m in empty.ask("list")} == {
        "Style": ("2030-01-05", ["Ada"], "git"),
        "Tests": ("2030-01-05", ["Ada"], "git"),
        "New": ("2030-06-01", [], "file"),
    }


def test_the_person_who_merged_is_never_the_author(empty):
    empty.write("CLAUDE.md", RULES)
    commit(empty, "2030-01-05")
    empty.git("switch", "-c", "side")
    empty.append("CLAUDE.md", "\n## Logs\nLog as JSON.\n")
    commit(empty, "2030-02-05", "Bo", "Add logs\n\nCo-authored-by: Cy <cy@example.com>")
    empty.git("switch", "main")
    empty.git("merge", "--no-ff", "--no-commit", "side")
    empty.append("CLAUDE.md", "\n## Merged\nWritten while merging.\n")
    commit(empty, "2030-03-05", "Merger")
    empty.git("switch", "-c", "other")
    empty.append("CLAUDE.md", "\n## Docs\nKeep them short.\n")
    commit(empty, "2030-04-05", "Di")
    empty.git("switch", "main")
    empty.git("merge", "--squash", "other")
    empty.git("commit", "--no-edit")

    authors = {memory["title"]: memory["changed_by"] for memory in empty.ask("list")}
    assert authors == {"Style": ["Ada"], "Tests": ["Ada"], "Logs": ["Bo", "Cy"], "Merged": [], "Docs": ["Di"]}


def test_a_note_is_followed_through_a_rename_and_a_change_of_whitespace(native):
    native.write("drafts/old name.md", TOPIC)
    commit(native, "2030-01-05")
    native.append("drafts/old name.md", "It holds a gigabyte.\n")
    commit(native, "2030-02-05", "Bo")
    native.write("memory/decisions/café.md", native.read("drafts/old name.md"))
    shutil.rmtree(native.root / "drafts")
    commit(native, "2030-03-05", "Cy")
    native.write("memory/decisions/café.md", native.read("memory/decisions/café.md").replace("\n", "\r\n"))
    commit(native, "2030-04-05", "Cy")

    shown = native.ask("show", "memory/decisions/café.md")
    assert (shown["written"], shown["written_by"]) == ("2030-01-05", ["Ada"])
    assert (shown["changed"], shown["changed_by"]) == ("2030-02-05", ["Bo"])
    native.append("memory/decisions/café.md", "More.\n")
    assert change_of(native, "memory/decisions/café.md")[2] == "file"


def test_without_git_the_header_comes_before_the_files_time(native):
    native.note("decisions/stated", "Stated", created="2030-01-05", updated="2030-02-05")
    native.note("decisions/bare", "Bare")
    set_file_time(native, "memory/decisions/bare.md", "2030-03-05")
    assert change_of(native, "stated") == ("2030-02-05", [], "header")
    assert "2030-03-05 (the file's time)" in native.run("show", "bare").out


def test_a_memory_folder_may_be_a_repository_of_its_own(native):
    native.commit_all()
    native.note("decisions/cache", "Cache")
    commit(Store(native.root / "memory"), "2030-01-05", "Bo")
    assert change_of(native, "cache") == ("2030-01-05", ["Bo"], "git")


def test_a_shallow_or_partial_clone_says_what_it_cannot_know(empty, tmp_path_factory):
    empty.write("CLAUDE.md", RULES)
    commit(empty, "2030-01-05")
    empty.append("CLAUDE.md", "Run the linter too.\n")
    commit(empty, "2030-02-05", "Bo")
    empty.write(".claude/rules/logs.md", "# Logs\nLog as JSON.\n")
    commit(empty, "2030-03-05", "Cy")
    empty.git("config", "uploadpack.allowFilter", "true")

    shallow = empty.clone(tmp_path_factory.mktemp("shallow"), "--depth=1")
    assert change_of(shallow, "CLAUDE.md:1") == ("2030-03-05", [], "shallow")
    assert "git fetch --unshallow" in shallow.run("show", "CLAUDE.md:1").out
    shallow.git("fetch", "--unshallow")
    assert change_of(shallow, "CLAUDE.md:1") == ("2030-01-05", ["Ada"], "git")

    for lacking, day in (("blob:none", "2030-02-05"), ("tree:0", "2030-03-05")):
        partial = empty.clone(tmp_path_factory.mktemp("partial"), f"--filter={lacking}")
        partial.append("CLAUDE.md", "\n## New\nNot committed yet.\n")
        objects = partial.git("count-objects", "-v")
        rows = {row["title"]: row for row in partial.ask("list")}
        assert (rows["Style"]["changed"], rows["Style"]["changed_source"]) == (day, "shallow")
        assert (rows["Style"]["changed_by"], rows["New"]["changed_source"]) == ([], "file")
        assert rows["Logs"]["changed"] == "2030-03-05"
        assert all("partial clone" in row["history_gap"] for row in rows.values())
        Curator(partial.root).commits("CLAUDE.md")
        assert partial.git("count-objects", "-v") == objects


def test_blame_does_without_another_file_that_the_clone_lacks(empty):
    empty.write("report.html", "<p>A large file.</p>\n")
    commit(empty, "2030-01-05")
    blob = empty.git("rev-parse", "HEAD:report.html").strip()
    empty.write("report.html", "<p>Another version.</p>\n")
    empty.write("CLAUDE.md", RULES)
    commit(empty, "2030-02-05", "Bo")
    (empty.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert change_of(empty, "CLAUDE.md:1") == ("2030-02-05", ["Bo"], "git")


def test_a_file_is_blamed_again_only_if_its_commits_change(empty, monkeypatch):
    empty.write("CLAUDE.md", RULES.encode("utf-16"))
    commit(empty, "2030-01-05")
    blames = []
    run = GitCommand.run

    def counting_run(self, *arguments, **options):
        blames.extend(word for word in arguments if word == "blame")
        return run(self, *arguments, **options)

    monkeypatch.setattr(GitCommand, "run", counting_run)
    empty.ask("list")
    empty.write("other.txt", "Other\n")
    commit(empty, "2030-02-05")
    assert change_of(empty, "CLAUDE.md:4") == ("2030-01-05", ["Ada"], "git")
    assert len(blames) == 1
    empty.git("update-ref", "-d", "HEAD")
    commit(empty, "2030-03-05", "Bo")
    assert change_of(empty, "CLAUDE.md:4") == ("2030-03-05", ["Bo"], "git")


def test_gathering_can_be_paused_between_one_files_blame_and_the_next(empty, monkeypatch):
    empty.write("CLAUDE.md", RULES)
    empty.write("api/CLAUDE.md", RULES.replace("tabs", "two tabs"))
    commit(empty, "2030-01-05")
    steps = []
    run = GitCommand.run

    def noting_run(self, *arguments, **options):
        steps.extend(word for word in arguments if word == "blame")
        return run(self, *arguments, **options)

    monkeypatch.setattr(GitCommand, "run", noting_run)
    snapshot = Curator(empty.root).snapshot
    *_, evidence = gather(snapshot, Evidence(), lambda done, total: None, pause=lambda: steps.append("pause"))
    assert "blame pause blame pause" in " ".join(steps)
    assert {str(dates.changed.day) for dates in evidence.dates.values()} == {"2030-01-05"}


def test_a_daily_note_far_from_its_first_commit_is_doubted_unless_it_was_imported(empty):
    commits = {
        "2030-01-10": ["2029-01-10", "2029-06-01", "2030-01-09"],
        "2030-02-10": ["2029-02-09", "2029-02-10", "2030-02-10"],
        "2030-03-10": ["2029-11-10"],
        "2030-03-11": ["2030-06-11"],
    }
    for commit_day, days in commits.items():
        for day in days:
            empty.write(f"memory/{day}.md", f"Worked on ticket {day}.\n")
        commit(empty, commit_day)
    found = empty.run("check", "--rule", "bad-date", "--json").out
    doubted = [day for days in commits.values() for day in days if f"memory/{day}.md" in found]
    assert doubted == ["2029-02-09", "2029-02-10", "2029-11-10", "2030-06-11"]
    shown = empty.ask("show", "memory/2029-11-10.md")
    assert shown["written"] == "2030-03-10"
    assert "first committed on 2030-03-10" in shown["date_doubt"]


def test_fit_takes_the_undated_entry_that_git_has_as_the_oldest(squad):
    path = ".squad/agents/wren/history.md"
    entries = {name: f"### {name}\n" + f"The {name} service reads its queue. " * 60 + "\n\n" for name in "AB"}
    squad.write(path, "# Wren\n\n" + entries["A"])
    commit(squad, "2030-01-05")
    squad.append(path, entries["B"].replace("reads its queue", "has many small caches"))
    commit(squad, "2030-05-05")
    steps = [step for step in plan_by_age(Curator(squad.root).snapshot, "wren", 0).steps if step.path == path]
    assert [(step.memory.title, step.why) for step in steps] == [
        ("A", "changed 161 days ago"),
        ("B", "changed 41 days ago"),
    ]


def test_the_app_dates_the_rows_and_the_outline(native, launch):
    native.note("decisions/cache", "Cache", "- Keep it a week.")
    commit(native, "2030-06-05")
    native.append("memory/decisions/cache.md", "- Keep it on disk.\n")
    commit(native, "2030-06-12", "Bo")
    app = launch(native).sees("3 d", "2030-06-12 by Bo", "2030-06-05 by Ada")
    assert "10 d" in app.press("enter").cursor
