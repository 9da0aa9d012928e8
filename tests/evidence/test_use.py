"""Use, as the transcripts of Claude Code and Codex tell it."""

import os
import re
import stat
import threading
from pathlib import Path

import pytest

from memtui.curator.curator import Curator
from memtui.curator.gathering import Evidence, gather
from memtui.curator.sessions import read_sessions
from memtui.demo.sessions import use_sample_sessions
from memtui.layouts.claude.transcripts import ClaudeTranscripts
from memtui.layouts.shell_reads import touches_of_command
from memtui.store.cache import files as cache_files
from memtui.store.origins.checkout import Checkout
from memtui.store.transcripts import TranscriptReader
from support.store import Store
from support.transcripts import ClaudeSession, CodexSession, day, days_ago

NOTE = "memory/workstreams/api/retry.md"


@pytest.fixture
def shop(native):
    native.note("workstreams/api/retry", "Retry with jitter", "Why: retries in step overload the server.")
    return native


def use(store, path=NOTE, **options):
    snapshot = Curator(store.root).snapshot
    return read_sessions(snapshot, **options).describe(snapshot.by_path[path][0])


def auto_memory(store, names, hook="about the shop"):
    store.write("CLAUDE.md", "# Shop\n\n- Use tabs.\n")
    memory = Store(
        Path.home() / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(store.root)) / "memory"
    )
    memory.write("MEMORY.md", "".join(f"- [Note {name}]({name}.md) — {hook}\n" for name in names))
    for name in names:
        memory.write(f"{name}.md", f"---\nname: {name}\ntype: project\n---\nText of {name}.\n")
    return memory


def test_a_session_counts_once_with_its_subagents_and_only_for_calls_that_worked(shop):
    note = shop.root / NOTE
    ClaudeSession(shop.root, "twice", days=5).read(note).read(note)
    ClaudeSession(shop.root, "twice", days=5, subagent="agent-1").read(note)
    ClaudeSession(shop.root, "parent", days=4)
    ClaudeSession(shop.root, "parent", days=4, subagent="agent-2").read(note)
    ClaudeSession(shop.root / "memory", "subfolder", days=3).run("cd workstreams && cat api/retry.md")
    ClaudeSession(shop.root, "failed").read(note, failed=True)
    ClaudeSession(shop.root, "unanswered").ask("Read", file_path=str(note)).record(type="call-started")
    CodexSession(shop.root, "main", days=6).read(NOTE)
    CodexSession(shop.root, "child", days=6, parent="main").read(NOTE)
    CodexSession(shop.root, "pipeline", days=6).run(type="unknown", cmd=f"cat {NOTE} | tr a b")
    CodexSession(shop.root, "missing").read(NOTE, status="failed")
    too_old = CodexSession(shop.root, "too-old")
    too_old.path.write_bytes(too_old.path.read_bytes().splitlines(keepends=True)[0])
    too_old.record(type="response_item", payload={"type": "function_call"})
    ClaudeSession(Path(f"{shop.root}-two"), "similar-name").read(note)
    CodexSession(shop.root.parent, "elsewhere").read(str(note))
    assert use(shop) == f"opened in 5 of 8 sessions, last on {day(3)}"


def test_work_trees_count_even_when_they_are_gone_and_a_nested_repository_does_not(shop, tmp_path):
    shop.commit_all()
    shop.note("workstreams/api/retry", "Retry with jitter", created=day(9))
    tree = tmp_path / "branch"
    shop.git("worktree", "add", str(tree))
    ClaudeSession(tree, "beside").read(tree / NOTE)
    gone = shop.root / ".claude/worktrees/fix"
    ClaudeSession(gone, "inside").read(gone / NOTE)
    shop.git("init", "vendor/lib")
    ClaudeSession(shop.root / "vendor/lib", "other")
    assert use(shop).startswith("opened in 2 of 2 sessions")
    assert use(Store(tree)).startswith("opened in 2 of 2 sessions")
    shop.git("worktree", "remove", str(tree))
    assert use(shop).startswith("opened in 2 of 2 sessions")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -n '1,40p' a.md | head -5", ["opened /p/a.md"]),
        ('ls # look\ncat "my notes.md" ~/b.md 2>/dev/null', ["opened /p/my notes.md", "opened /h/b.md"]),
        ("sed -i s/a/b/ a.md", ["edited /p/a.md"]),
        ("cat a.md >> b.md", ["opened /p/a.md"]),
        ("cat > a.md <<'END'\ncat b.md\nEND", []),
        ("grep cat a.md; echo 'cat b.md'; rm c.md", []),
        ("cat 'a.md", []),
    ],
)
def test_shell_commands(command, expected):
    touches = touches_of_command(command, "/p", "/h")
    assert [f"{access} {path}" for access, path in touches if path.endswith(".md")] == expected


def test_loads_on_demand_and_reads_through_memtui_count(shop):
    shop.write(".claude/rules/tests.md", "---\npaths: tests/**\n---\n- Seed each test.\n")
    shop.write(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship it\n---\nRun make.\n")
    shop.configure("globs:\n  .claude/skills/*/SKILL.md: {layer: workstream}\n")
    session = ClaudeSession(shop.root, "one").ask("mcp__memtui__read", id="api/retry").answer()
    session.attach(type="nested_memory", path=f"{shop.root}/.claude/rules/tests.md")
    text = f"Base directory for this skill: {shop.root}/.claude/skills/ship\n\nRun make."
    session.says("user", [{"type": "text", "text": text}], isMeta=True)
    CodexSession(shop.root, "two").run(type="unknown", cmd="memtui show retry")
    assert use(shop).startswith("opened in 2 of 2 sessions")
    # Codex is not told of Claude Code's own files, so its sessions do not count against them.
    assert use(shop, ".claude/rules/tests.md").startswith("opened in 1 of 1 session,")
    assert use(shop, ".claude/skills/ship/SKILL.md").startswith("opened in 1 of 1 session,")


def test_only_sessions_since_the_note_was_written_count(shop):
    ClaudeSession(shop.root, "before", days=9)
    CodexSession(shop.root, "author", days=5).write(shop.root / NOTE)
    os.utime(shop.root / NOTE, (days_ago(2).timestamp(),) * 2)
    assert use(shop) == f"no session to count since {day(5)}"
    ClaudeSession(shop.root, "rewriter", days=2).write(shop.root / NOTE, kind="update")
    shown = shop.ask("show", "api/retry")
    assert (shown["opened"], shown["sessions"], shown["written_in"]) == (0, 1, "author")
    assert shown["use"] == f"opened in 0 of 1 session since {day(5)}"
    assert f"author (Codex, {day(5)})" in shop.run("show", "api/retry").out


def test_sessions_count_against_an_undated_note_only_from_its_files_time(empty):
    memory = auto_memory(empty, "a")
    ClaudeSession(empty.root, "before", days=9)
    ClaudeSession(empty.root, "after", days=1)
    os.utime(memory.root / "a.md", (days_ago(3).timestamp(),) * 2)
    [note] = [row for row in empty.ask("list") if row["path"].endswith("/a.md")]
    assert (note["changed"], note["changed_source"]) == (day(3), "file")
    assert note["use"] == f"opened in 0 of 1 session since {day(3)}"


def test_a_topic_names_its_session_even_with_no_transcript(empty):
    memory = auto_memory(empty, ["a"])
    memory.write("a.md", "---\nname: a\nmetadata:\n  type: project\n  originSessionId: abc-123\n---\nText.\n")
    [topic] = [row for row in empty.ask("list") if row["path"].endswith("/a.md")]
    assert (topic["written_in"], topic["opened"], topic["sessions"]) == ("abc-123", None, None)
    assert "no transcripts" in topic["use"]


def test_list_sorts_by_use_and_what_loads_at_start_has_no_count(empty):
    memory = auto_memory(empty, "abc")
    ClaudeSession(empty.root, "one").read(memory.root / "b.md").read(empty.root / "CLAUDE.md")
    ClaudeSession(empty.root, "two").read(memory.root / "b.md").read(memory.root / "c.md")
    rows = [(Path(row["path"]).name, row["opened"]) for row in empty.ask("list", "--sort", "use")]
    assert rows == [("b.md", 2), ("c.md", 1), ("a.md", 0), ("CLAUDE.md", None), ("MEMORY.md", None)]
    assert "opened 1/2" in empty.run("list").out
    assert [row["opened"] for row in memory.ask("list", "--sort", "use")] == [2, 1, 0, None]


def test_the_home_variables_and_home_files_are_honoured(shop, tmp_path, monkeypatch):
    ClaudeSession(shop.root, "default-home").read(shop.root / NOTE)
    ClaudeSession(shop.root, "one", home=tmp_path / "claude")
    CodexSession(shop.root, "two", home=tmp_path / "codex").read(NOTE)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    assert use(shop).startswith("opened in 1 of 2 sessions")
    shop.configure("home_files: false\n")
    assert "home_files is false" in use(shop)


def test_lines_that_are_broken_unknown_or_enormous_are_skipped(shop, monkeypatch):
    monkeypatch.setattr("memtui.store.transcripts.LONGEST_LINE", 5000)
    session = ClaudeSession(shop.root, "one")
    session.append(b'\xff\x00{"type":\n[1]\nnull\n\n{"a":' + b"[" * 4000 + b'\n{"type": "user", "cwd": 3}\n')
    session.says("user", "x" * 12_000).says("assistant", [7]).read("nul\0.md").ask("Bash", command=[1])
    session.read(shop.root / NOTE)
    (session.path.parent / "folder.jsonl").mkdir()
    (session.path.parent / "link.jsonl").symlink_to("nowhere")
    assert use(shop).startswith("opened in 1 of 1 session,")


def test_each_line_is_read_once_and_is_remembered_in_private(shop, monkeypatch):
    session = ClaudeSession(shop.root, "one").read("/src/secret.py").read(shop.root / NOTE)
    whole = session.path.read_bytes()
    session.path.write_bytes(whole[:-20])
    assert use(shop) == "opened in 0 of 1 session"

    lines = []
    read_line = ClaudeTranscripts.read_line

    def spy(self, line, transcript):
        lines.append(line)
        read_line(self, line, transcript)

    monkeypatch.setattr(ClaudeTranscripts, "read_line", spy)
    session.append(whole[-20:])
    assert use(shop).startswith("opened in 1 of 1")
    assert use(shop).startswith("opened in 1 of 1")
    assert lines == whole.splitlines(keepends=True)[-1:]

    session.path.unlink()
    cache_files.clear(shop.root)
    assert use(shop).startswith("opened in 1 of 1")
    [cache] = (cache_files.path_of(shop.root, "any").parent / "transcripts").iterdir()
    assert stat.S_IMODE(cache.stat().st_mode) == 0o600
    assert not re.search(rb"secret|typed|Output", cache.read_bytes())
    cache.write_bytes(b"damaged")
    assert "no transcripts" in use(shop)


def test_an_interrupted_reading_goes_on_where_it_stopped(shop):
    first, second = ClaudeSession(shop.root, "a"), ClaudeSession(shop.root, "b")
    reports = []

    def interrupt(done, total):
        reports.append((done, total))
        raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            use(shop, progress=interrupt)
    sizes = first.path.stat().st_size, second.path.stat().st_size
    assert reports == [(sizes[0], sum(sizes)), (sizes[1], sizes[1])]


def test_fit_keeps_the_entries_whose_notes_are_opened(empty):
    names = [f"n{number}" for number in range(12)]
    memory = auto_memory(
        empty, names, hook="how the shop prices a basket in each region, and who asked for it"
    )
    ClaudeSession(empty.root, "one").read(memory.root / "n11.md").read(memory.root / "n10.md")
    limit = empty.ask("budget")[0]["tokens"] - 80
    moves = empty.ask("fit", "--tokens", str(limit), "--dry-run")["moves"]
    assert max(move["line"] for move in moves) == 10
    assert all("opened in 0 of 1 session" in move["why"] for move in moves)


def test_a_lesson_that_is_opened_often_earns_a_promotion_and_the_count_stays_private(shop):
    ClaudeSession(shop.root, "editor").edit(shop.root / NOTE)
    for number in range(4):
        CodexSession(shop.root, f"private-{number}", days=number).read(NOTE)
    assert shop.ask("queue") == []
    CodexSession(shop.root, "private-4").read(NOTE)
    [item] = shop.ask("queue")
    assert item["evidence"].startswith("opened in 6 of 6 sessions")
    assert "opened in 6 of 6" in shop.run("show", item["id"]).out
    shop.do("approve", item["id"], "--source", "incident 7")
    assert shop.ask("list")[0]["layer"] == "decision"
    assert not re.search(rb"private-|opened|sessions", b"".join(shop.files(everything=True).values()))


def test_a_rejected_suggestion_stays_away(shop):
    for number in range(5):
        CodexSession(shop.root, f"s{number}", days=number).read(NOTE)
    shop.do("reject", "earned:api/retry", "--reason", "Only for the API")
    CodexSession(shop.root, "later").read(NOTE)
    assert shop.ask("queue") == []


def test_review_and_tidy_give_the_count(shop):
    shop.note("workstreams/api/retry", "Retry with jitter", review=day(2))
    CodexSession(shop.root, "one").read(NOTE)
    assert "opened in 1 of 1 session" in shop.run("review", "api").out
    assert "opened 1/1" in shop.run("tidy", "--list").out
    assert [item["opened"] for item in shop.ask("tidy", "--list")] == [1]


@pytest.fixture
def gatherings(monkeypatch):
    """The name of the thread of each call that reads transcripts, or asks git for dates."""
    threads = []

    def spy_on(owner, name):
        method = getattr(owner, name)

        def spy(*arguments, **options):
            threads.append(threading.current_thread().name)
            return method(*arguments, **options)

        monkeypatch.setattr(owner, name, spy)

    spy_on(TranscriptReader, "read")
    spy_on(Checkout, "run")
    return threads


def test_an_agents_verbs_and_hooks_gather_nothing(shop, gatherings):
    shop.commit_all()
    for line in ("jot Deployed", "add Quick", "context", "hook start", "hook guard"):
        assert shop.run(*line.split(), agent="kim", stdin="{}").code == 0
    assert gatherings == []
    shop.ask("show", "api/retry")
    assert gatherings


def test_the_app_shows_use_sorts_by_it_and_queues_what_it_earns(shop, launch, gatherings):
    shop.note("workstreams/api/cache", "Cache the prices")
    shop.git("init")
    ClaudeSession(shop.root, "idle")
    for number in range(5):
        CodexSession(shop.root, f"s{number}", days=number).read(NOTE)
    app = launch(shop).sees("5/6").sees("opened in 0 of 6 sessions")
    app.press(":sort-by-use", "home").sees("opened in 5 of 6 sessions")
    app.press("enter").sees("its file was opened in 5 of 6")
    app.press("2").sees("the count is not shared")
    assert set(gatherings) == {"background"}


def test_gathering_reads_transcripts_again_for_a_new_note_but_not_for_an_edit(shop):
    curator = Curator(shop.root)

    def gathered(evidence):
        return list(gather(curator.refresh(), evidence, lambda done, total: None, lambda: None))[-1]

    first = gathered(Evidence())
    ClaudeSession(shop.root, "one")
    shop.append(NOTE, "More.\n")
    assert gathered(first).sessions is first.sessions
    shop.note("workstreams/api/cache", "Cache the prices")
    assert len(gathered(first).sessions.all) == 1


def test_the_demo_has_sessions_that_git_does_not_see(demo, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", "")  # so that it is put back afterwards
    before = demo.git("status", "--porcelain")
    use_sample_sessions(demo.root)
    assert use(demo, "memory/workstreams/billing/vat-rounding.md").startswith("opened in 4 of 14 sessions")
    assert demo.git("status", "--porcelain") == before
