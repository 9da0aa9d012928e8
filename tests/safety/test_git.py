"""The audit log through git's rewrites, and `commit` in a repository as people really have it."""

import shutil
import subprocess

import pytest

from support.store import Store

TO_DECISION = ("--to", "decision", "--why", "So", "--source", "x:1")


@pytest.fixture
def store(native):
    for name in ("one", "two"):
        native.note(f"scratch/{name}", name.title())
        native.do("propose", name, *TO_DECISION, agent="kim")
    native.do("init")
    native.commit_all()
    return native


def approve_and_commit(store, name):
    store.do("approve", name)
    store.do("commit")


def verdict(store):
    result = store.run("log", "--verify")
    return result.code, result.out.partition("\n")[0]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_two_clones_merge_with_no_conflict_but_the_index_and_one_command_fixes_that(store, tmp_path, style):
    other = store.clone(tmp_path / "other")
    approve_and_commit(store, "one")
    approve_and_commit(other, "two")
    pull = ["git", "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase"]
    subprocess.run(pull, cwd=other.root, capture_output=True, check=False)
    assert other.git("diff", "--name-only", "--diff-filter=U") == "memory/index.md\n"
    assert "`memtui fix`" in other.run("list").err
    other.do("fix")
    index = other.read("memory/index.md")
    assert [index.count(part) for part in ("[One]", "[Two]", "<<<", "===", "memtui:index")] == [1, 1, 0, 0, 2]
    other.commit_all()
    assert verdict(other) == (0, "4 entries checked, 0 problems.") and other.ask("queue") == []


def test_the_fix_keeps_both_sides_of_what_people_wrote_in_the_index(native):
    native.note("decisions/d", "D")
    native.write("memory/index.md", "# Map\n<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> other\n")
    native.do("fix")
    assert native.read("memory/index.md").startswith("# Map\nOurs.\nTheirs.\n")


def test_a_store_that_was_never_initialised_has_no_index_to_conflict(squad):
    squad.do("add", "Tip", "--workstream", "elsewhere")
    assert not squad.has(".memtui/memory/index.md")


@pytest.mark.parametrize("how", ["rebase", "cherry-pick", "squash"])
def test_the_log_verifies_after_history_is_rewritten(store, how):
    store.git("switch", "-c", "topic")
    for title in ("Three", "Four"):
        store.do("add", title)
        store.do("commit")
    store.git("switch", "main")
    approve_and_commit(store, "one")
    if how == "rebase":
        store.git("rebase", "main", "topic")
    elif how == "squash":
        store.git("merge", "--squash", "topic")
    else:
        store.git("cherry-pick", "topic")
    expected = "3 entries checked, 1 problem." if how == "cherry-pick" else "4 entries checked, 0 problems."
    assert verdict(store) == (0, expected)


def test_an_autocrlf_clone_verifies_and_undoes(store, tmp_path):
    approve_and_commit(store, "one")
    clone = store.clone(tmp_path / "windows", "--config", "core.autocrlf=true")
    assert "\r\n" in clone.read(clone.ask("log")[0]["path"])
    assert verdict(clone) == (0, "2 entries checked, 0 problems.")
    clone.do("approve", "two")
    for _ in range(2):
        clone.do("undo")
    assert len(clone.ask("queue")) == 2 and clone.titles("--layer", "scratch") == ["One", "Two"]


def stage_own_work(store):
    store.write("mine.txt", "staged")
    store.git("add", "mine.txt")
    store.write("mine.txt", "and edited")
    store.note("scratch/agents", "An agent's")


@pytest.mark.parametrize("setting", ["worktree", "index v4", "detached head", "subfolder"])
def test_commit_takes_its_own_paths_and_leaves_what_was_staged(store, tmp_path, setting):
    if setting == "worktree":
        store.git("worktree", "add", str(tmp_path / "linked"))
        store = Store(tmp_path / "linked")
    elif setting == "subfolder":
        store = Store(
            shutil.copytree(store.root, store.root / "a [b]", ignore=shutil.ignore_patterns(".git"))
        )
        store.git("add", ".")
        store.git("commit", "-m", "Nest")
    else:
        store.git(
            *(("update-index", "--index-version", "4") if setting == "index v4" else ("switch", "--detach"))
        )
    stage_own_work(store)
    approve_and_commit(store, "one")
    assert store.git("status", "--short", ".") == "AM mine.txt\n?? memory/scratch/agents.md\n"
    assert store.git("show", ":./mine.txt") == "staged"
    assert 'Approve "One"' in store.git("log", "-1", "--format=%s")


def hook(store, name, script):
    store.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
    (store.root / ".git/hooks" / name).chmod(0o755)


@pytest.mark.parametrize(
    ("obstacle", "words"),
    [("merge", "finish what git has in progress"), ("lock", "wait for the other git"), ("hook", "Not today")],
)
def test_a_commit_that_git_refuses_changes_nothing_and_can_be_made_later(store, obstacle, words):
    if obstacle == "merge":
        store.git("switch", "-c", "topic")
        store.commit_all("Topic")
        store.git("switch", "main")
        store.git("merge", "--no-ff", "--no-commit", "topic")
    stage_own_work(store)
    store.do("approve", "one")
    status, head = store.git("status", "--short"), store.git("rev-parse", "HEAD")
    if obstacle == "lock":
        store.write(".git/index.lock", "")
    hook(store, "pre-commit", "echo Not today >&2; exit 1" if obstacle == "hook" else "")
    assert words in store.refusal("commit")
    assert (store.git("status", "--short"), store.git("rev-parse", "HEAD")) == (status, head)
    for name in ("index.lock", "hooks/pre-commit", "MERGE_HEAD"):
        (store.root / ".git" / name).unlink(missing_ok=True)
    assert store.do("commit")["commit"]


def test_a_refused_automatic_commit_leaves_the_change_standing(store):
    store.configure("commit: true\n")
    hook(store, "pre-commit", "exit 1")
    result = store.run("approve", "one", "--yes")
    assert result.code == 0 and "written, but not committed" in result.err


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="it needs ssh-keygen")
def test_commit_honours_hooks_and_signing(store, tmp_path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    for key, value in {
        "gpg.format": "ssh",
        "user.signingkey": str(tmp_path / "key"),
        "commit.gpgsign": "true",
    }.items():
        store.git("config", key, value)
    hook(store, "prepare-commit-msg", 'echo "Hooked: yes" >> "$1"')
    approve_and_commit(store, "one")
    commit = store.git("cat-file", "commit", "HEAD")
    assert "BEGIN SSH SIGNATURE" in commit and "Hooked: yes" in commit
