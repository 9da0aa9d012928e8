"""The gates check what they claim: a why says something, a source exists, and an enforcer can enforce."""

import pytest

from memtui.store.git.command import GitCommand
from memtui.text.reasons import reason_in

SLOW = "Pages were slow."


@pytest.mark.parametrize(
    "body",
    [
        f"## Context\n\n{SLOW}\n\n## Decision\n\nCache.",
        f"## Root cause of the outage\r\n\r\n{SLOW}\r\n",
        f"## Root Cause Analysis\n\n{SLOW}",
        f"Cache.\n\n**Because:** {SLOW}",
        f"## 2. Rationale\n\n### Speed\n\n{SLOW}",
        f"**Why the cache came first:** {SLOW}",
        f"**Why it matters.** {SLOW}",
        f"**Why:**\n- {SLOW}",
        f"Cache. Why: {SLOW}",
        f"**Why:** TBD\n\n**Problem:** {SLOW}",
        f"**Verdict:** approve\n\n## Findings\n\n{SLOW}",
    ],
)
def test_a_reason_is_found_under_any_of_its_names(body):
    assert reason_in(body) == SLOW


def test_a_sentence_with_because_is_a_reason():
    assert reason_in("Cache prices. Because pages\nwere slow.") == "Because pages were slow."


@pytest.mark.parametrize(
    "body",
    [
        "Cache prices.",
        "## Why\n\n## Decision\n\nCache.",
        "## Context\n\n<!-- Say what\nled to it. -->\n\n## Decision\n\nCache.",
        "**Why:**\n**What:** Cache.",
        "Why:\nDecision: cache.",
        "**Why:**\n\n## Decision\n\nCache.",
        "Cache.\n\n**Why:** TBD.",
        "Cache.\n\nWhy: {the reason}",
        "Cache.\n\nWhy: because.",
        "Cache.\n\n```\n# because it is slow\nWhy: x\n```",
        "Cache.\n\n## Alternatives considered\n\nNo CDN, because it costs more.",
    ],
)
def test_an_empty_reason_is_none(body):
    assert reason_in(body) == ""


def doubts(store, *options, to="decision"):
    plan = store.run("promote", "cache", "--to", to, *options, "--dry-run", "--json").json
    return str(plan.get("error", "")), str(plan.get("warnings") or "")


@pytest.fixture
def store(empty):
    empty.configure("")
    empty.note("scratch/cache", "Cache", f"## Context\n\n{SLOW}")
    empty.write("tests/test_cache.py", "def test_expiry():\n    assert True\n")
    empty.commit_all()
    return empty


def test_a_typed_why_is_kept_beside_a_context_and_a_reviewers_remark_is_not(store):
    promote = ("promote", "cache", "--to", "decision", "--source", "ticket:1", "--dry-run")
    assert "+Why: It costs sales." in store.run(*promote, "--why", "It costs sales.").out
    assert "Why: Fine" not in store.run(*promote, "--reason", "Fine").out


def test_cited_commits_and_files_must_exist(store):
    head = store.git("rev-parse", "HEAD").strip()
    real = [f"commit:{head}", head[:9], "file:tests/test_cache.py:1-2"]
    not_ours = ["acme/shop@abc1234", "https://example.com/commit/abc1234", "example.com/a.html"]
    no_commits = ["defaced", "1234567", "ticket:abc1234"]
    options = [f"--source={source}" for source in real + not_ours + no_commits]
    assert doubts(store, *options) == ("", "")
    blockers, warnings = doubts(store, "--source=commit:abc1234", "--source=5a0c9d1", "--source=docs/a.md")
    assert not blockers
    assert "no commit abc1234" in warnings and "no commit 5a0c9d1" in warnings and "no docs/a.md" in warnings


def test_a_shallow_clone_says_that_it_could_not_check(store, tmp_path_factory):
    first = store.git("rev-parse", "HEAD").strip()
    store.commit_all()
    clone = store.clone(tmp_path_factory.mktemp("clone"), "--depth=1")
    blockers, warnings = doubts(clone, f"--source=commit:{first}")
    assert not blockers and "could not be checked, because this clone is shallow" in warnings


def test_git_is_asked_once_about_the_whole_queue(store, monkeypatch):
    for number in range(3):
        store.note(f"scratch/n{number}", f"N{number}", "Why: speed.", sources=f"[commit:abc123{number}]")
        store.do("propose", f"n{number}", "--to", "decision", agent="kim")
    calls = []
    run = GitCommand.run
    monkeypatch.setattr(GitCommand, "run", lambda *given, **more: calls.append(given) or run(*given, **more))
    assert store.run("queue").out.count("has no commit") == 3
    assert sum("--batch-check" in call for call in calls) == 1


@pytest.mark.parametrize(
    ("enforcer", "blocker", "warning"),
    [
        ("tests/test_cache.py::test_expiry", "", ""),
        ("src/lib.rs", "", ""),
        ("src/shop.py", "", "does not look like a test"),
        ("tests/README.md", "is a document", ""),
        ("tests/test_later.py", "", "is empty"),
        ("tests/test_cache.py::test_exp", "has no test called test_exp", ""),
    ],
)
def test_an_enforcer_must_be_able_to_enforce(store, enforcer, blocker, warning):
    store.write("src/lib.rs", "#[test]\nfn expires() {}\n")
    store.write("src/shop.py", "PRICE = 1\n")
    store.write("tests/README.md", "# Tests\n")
    store.write("tests/test_later.py", "\n")
    blockers, warnings = doubts(store, "--source=ticket:1", f"--enforced-by={enforcer}", to="policy")
    assert blocker in blockers and bool(blocker) == bool(blockers)
    assert warning in warnings and bool(warning) == ("enforcement" in warnings)


def test_a_branch_fails_if_it_removes_an_enforcer_and_keeps_its_policy(store):
    store.note("policies/expire", "Expire", "Always expire.", enforced_by="tests/test_cache.py")
    store.note("policies/old", "Old", "Never linger.", enforced_by="tests/test_gone_long_ago.py")
    store.do("accept")
    store.commit_all()
    store.git("branch", "base")

    def check():
        return store.run("check", "--base", "base", "--rule", "unenforced")

    store.git("mv", "tests/test_cache.py", "tests/test_prices.py")
    store.commit_all()
    renamed = check()
    assert renamed.code == 0 and "was renamed to tests/test_prices.py" in renamed.out
    store.git("rm", "tests/test_prices.py")
    store.commit_all()
    deleted = check()
    assert deleted.code == 1 and deleted.out.count("put it back") == 1
    store.write("tests/test_cache.py", "")
    assert check().code == 1
    store.git("clean", "--force", "tests")
    store.do("archive", "expire", "--reason", "No cache now")
    assert store.run("check", "--base", "base").code == 0
