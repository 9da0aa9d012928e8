"""Private text stays out of the repository, unless a person who was told puts it there."""

import os
import re
from pathlib import Path

import pytest

WORD = "Marmalade is what my manager calls the launch"
MINE = f"## Mine\n\n{WORD}.\n"


def is_shared(store, word="marmalade"):
    """Whether `git add --all` would now take the word, in a file's text or its name."""
    if not store.has(".git"):
        store.git("init")
    names = store.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    files = [name for name in names if (store.root / name).is_file() and not (store.root / name).is_symlink()]
    return any(word in (name + store.read(name)).lower() for name in files)


@pytest.fixture
def project(empty):
    empty.write("CLAUDE.md", "## Tests\n\nRun them before you push.\n")
    empty.commit_all()
    return empty


@pytest.fixture
def topic(project):
    """A note in Claude Code's auto memory, which lies in the home folder."""
    folder = Path.home() / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [Launch](launch.md) — its name\n")
    (folder / "launch.md").write_text(f"---\nname: launch\ntype: project\n---\n{WORD}.\nWhy: a joke.\n")
    return folder / "launch.md"


def link_to_a_folder(store):
    (Path.home() / "dotfiles").mkdir()
    (Path.home() / "dotfiles/mine.md").write_text(MINE)
    (store.root / ".claude/rules").mkdir(parents=True)
    (store.root / ".claude/rules/personal").symlink_to(Path.home() / "dotfiles")


def link_to_a_file(store):
    (Path.home() / "mine.md").write_text(MINE)
    (store.root / "AGENTS.md").symlink_to(Path.home() / "mine.md")


def link_to_an_ignored_file(store):
    store.write("notes/mine.txt", MINE)
    store.write(".gitignore", "notes/\n")
    (store.root / "AGENTS.md").symlink_to("notes/mine.txt")


def personal_file(store):
    store.write("CLAUDE.local.md", MINE)
    store.write(".git/info/exclude", "")


def squad_team_next_door(store):
    (store.root.parent / "team/.squad").mkdir(parents=True)
    (store.root.parent / "team/.squad/decisions.md").write_text(f"# Decisions\n\n#{MINE}")
    store.write(".squad/config.json", '{"version": 1, "teamRoot": "../team"}')


@pytest.mark.parametrize(
    "arrange",
    [link_to_a_folder, link_to_a_file, link_to_an_ignored_file, personal_file, squad_team_next_door],
)
def test_accept_keeps_a_private_rule_out_of_the_log_and_still_watches_it(project, arrange):
    arrange(project)
    assert "Mine" in project.titles()
    project.do("accept")
    assert project.ask("queue") == []
    (project.root / "CLAUDE.local.md").unlink(missing_ok=True)
    assert not is_shared(project)
    assert is_shared(project, "before you push")


def test_commit_leaves_a_personal_file_untracked(project):
    project.write("CLAUDE.local.md", MINE + "\n## Other\n\nText.\n")
    project.do("archive", "other")
    project.do("commit")
    assert project.git("status", "--porcelain") == "?? CLAUDE.local.md\n"


def test_before_git_init_what_it_would_ignore_is_private(empty):
    empty.write("CLAUDE.md", "## Tests\n\nRun them.\n")
    empty.write(".claude/rules/mine.md", MINE)
    empty.write(".gitignore", "mine.md\n")
    empty.do("accept")
    assert any(b"Run them." in path.read_bytes() for path in (empty.root / ".memtui/audit").rglob("*.md"))
    assert not is_shared(empty)


@pytest.mark.parametrize("mishap", ["no git", "a broken index"])
def test_when_git_cannot_answer_every_file_is_private(project, mishap, monkeypatch):
    project.write(".claude/rules/mine.md", MINE)
    project.write(".gitignore", "mine.md\n")
    before, index = project.files(), (project.root / ".git/index").read_bytes()
    with monkeypatch.context() as patch:
        if mishap == "no git":
            patch.setenv("PATH", "")
        else:
            project.write(".git/index", b"DIRC" + b"nonsense" * 20)
        project.do("archive", "mine")
        project.do("undo")
    project.write(".git/index", index)
    assert project.files() == before
    assert not is_shared(project)


def test_an_ignored_file_is_archived_privately_beside_shared_ones(project):
    names = [f"rule-{number}" for number in range(7)]
    for name in names:
        project.write(f".claude/rules/{name}.md", f"# {name}\n\nNever do thing {name}.\n")
    project.write(".claude/rules/mine.md", MINE)
    project.write(".gitignore", "mine.md\n")
    answer = project.do("archive", names[0], "mine", *names[1:])
    assert answer["warnings"] == []
    assert project.has(".memtui/archive/.claude/rules/rule-6.md")
    assert not is_shared(project)


QUOTING = [("task", "add", "Ask"), ("incident", "open", "Slip"), ("add", "Copy", "--anyway")]


@pytest.mark.parametrize("verb", QUOTING)
def test_a_verb_that_quotes_private_text_asks_first_and_keeps_it_out_of_the_log(project, topic, verb):
    words = (*verb, "--from", "launch")
    assert "puts its text into the repository" in project.ask(*words, "--dry-run")["warnings"][-1]
    assert project.run(*words).code == 1
    assert "only a person" in project.refusal(*words, agent="ada")
    assert not is_shared(project)
    assert "puts its text into the repository" in project.run(*words, "--yes").err
    assert is_shared(project)
    project.do("undo")
    assert not is_shared(project)


@pytest.mark.parametrize(
    "verb",
    [
        ("promote", "launch", "--to", "policy", "--enforced-by", "review", "--into", "claude-md"),
        ("promote", "launch", "--to", "decision", "--lines", "5-6", "--source", "chat"),
        ("merge", "launch", "tests", "--text", f"# Both\n\n{WORD}.", "--enforced-by", "review"),
    ],
)
def test_a_move_of_private_text_says_so(project, topic, verb):
    assert any(line.startswith("private:") for line in project.ask(*verb, "--dry-run")["warnings"])


def test_what_an_agent_proposes_or_records_about_a_private_memory_stays_private(project, topic):
    project.do("used", "launch", agent="ada")
    project.do("propose", "launch", "--text", f"{WORD}, still.", "--why", "Shorter", agent="ada")
    assert project.git("status", "--porcelain") == ""
    assert project.ask("show", "launch")["uses"] == 1
    project.do("approve", "--all")
    assert "still" in topic.read_text()
    assert project.ask("proposals", agent="ada")[0]["status"] == "approved"
    assert not is_shared(project) and not is_shared(project, "launch")


@pytest.mark.parametrize("verb", [("task", "add", "Ask"), ("incident", "open", "Slip")])
def test_without_git_an_agent_still_cannot_copy_private_text(project, topic, verb, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "only a person" in project.refusal(*verb, "--from", "launch", agent="ada")


def test_a_proposal_to_supersede_a_private_memory_is_private(project, topic):
    project.do("propose", "tests", "--supersedes", "launch", agent="ada")
    assert project.git("status", "--porcelain") == ""


def test_the_generated_index_leaves_out_what_git_ignores(native):
    native.write(".gitignore", "memory/workstreams/mine/\n")
    native.note("workstreams/mine/job", WORD)
    native.note("scratch/idea", "Idea")
    native.commit_all()
    native.do("promote", "idea", "--to", "workstream", "--workstream", "shop")
    assert "Idea" in native.read("memory/index.md")
    assert not is_shared(native)
    assert native.ask("check", "--rule", "orphan") == []


@pytest.mark.parametrize("verb", ["tidy", "fix"])
def test_upkeep_archives_ignored_scratch_privately_and_it_can_be_restored(native, verb):
    native.write(".gitignore", "memory/scratch/\n")
    native.note("scratch/pay", "Pay", WORD, created="2020-01-01")
    native.commit_all()
    assert native.do(verb)["warnings"] == []
    assert native.titles("--status", "archived") == ["Pay"]
    native.do("restore", "pay")
    assert WORD in native.read("memory/scratch/pay.md")
    assert not is_shared(native)


def test_telling_an_author_about_an_ignored_proposal_says_that_it_quotes_it(squad):
    squad.write(".gitignore", "inbox/\n")
    preview = squad.ask("reject", "wren-compress", "--tell-author", "--dry-run")
    assert preview["warnings"][0].startswith("private:")
    assert squad.ask("approve", "wren-compress", "--dry-run")["warnings"] == []


def test_a_path_that_the_shell_has_completed_is_an_id(project, topic):
    assert WORD in project.run("show", str(topic)).out
    assert "before you push" in project.run("show", f"{project.root}/CLAUDE.md:1").out


@pytest.mark.parametrize(
    "config",
    [
        "home_files: false\ncommit: maybe\n",
        "budgets:\n  tokens: 0\nhome_files: no\n",
        "owners: [\nhome_files: false\n",
        "home_files: false\nbudgets:\n\ttokens: 5\n",
        "home_files: fals\n",
        "home-files: false\n",
        "home_files: true\nhome_files: false\n",
        "format: 1\n home_files: false\n",
        "format: 9\nhome_files: false\n",
    ],
)
def test_a_fault_in_the_config_never_switches_the_home_files_on(project, config):
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/CLAUDE.md").write_text(MINE)
    assert WORD in project.run("context").out
    project.write(".memtui/config.yaml", config)
    result = project.run("context")
    assert "before you push" in result.out and WORD not in result.out
    assert "config.yaml:" in result.err


def test_each_bad_key_is_named_and_the_others_still_count(native):
    native.configure(
        "budgets:\n  tokens: 77\n  window: wide\nlifecycle:\n  scratch_days: 0\nhome_files: true\n"
    )
    native.note("decisions/oil", "Oil", "Why: so.")
    assert native.ask("budget")[0]["limit"] == 77
    assert [finding["line"] for finding in native.run("check", "--rule", "bad-config", "--json").json] == [
        5,
        7,
    ]
    assert "read-only" in native.refusal("add", "Idea")
    native.do("inbox", "send", "The config is broken", agent="ada")


def test_the_search_for_a_store_stops_at_the_repository(project):
    project.write("vendor/lib/code.py", "")
    project.git("-C", "vendor/lib", "init")
    result = project.run("-C", str(project.root / "vendor/lib"), "add", "Note", agent="ada")
    assert (result.code, project.has(".memtui")) == (2, False)
    project.write("src/code.py", "")
    assert project.ask("-C", str(project.root / "src"), "list")[0]["title"] == "Tests"


def test_a_store_in_the_home_folder_takes_only_its_own_folders(empty):
    home = Path.home()
    empty.do("-C", str(home), "init")
    os.makedirs(home / "projects/new")
    assert empty.run("-C", str(home / "projects/new"), "add", "Note", agent="ada").code == 2
    assert empty.run("-C", str(home / "memory/scratch"), "add", "Note", agent="ada").code == 0
