"""An agent's shell is known by its client's variables, and does not pass as the person."""

import os
import subprocess

import pytest

import memtui
from memtui.actions.queue.approve import Approve
from support.store import COMMAND

needs_pty = pytest.mark.skipif(not hasattr(os, "openpty"), reason="it needs a pseudo-terminal")


def on_a_terminal(store, answer, *arguments):
    controller, terminal = os.openpty()
    os.write(controller, answer.encode())
    try:
        return subprocess.run(
            [*COMMAND, *arguments],
            cwd=store.root,
            stdin=terminal,
            capture_output=True,
            text=True,
            check=False,
        )
    finally:
        os.close(controller)
        os.close(terminal)


@pytest.mark.parametrize(
    ("variable", "value", "name"),
    [
        ("CLAUDECODE", "1", "claude"),
        ("AI_AGENT", "claude-code_9-9_agent", "claude"),
        ("CODEX_THREAD_ID", "t-1", "codex"),
        ("GEMINI_CLI", "1", "gemini"),
        ("COPILOT_CLI", "1", "copilot"),
        ("OPENCODE", "1", "opencode"),
        ("OPENCLAW_SHELL", "exec", "openclaw"),
    ],
)
def test_a_clients_shell_is_an_agent_of_that_name(squad, monkeypatch, variable, value, name):
    monkeypatch.setenv(variable, value)
    for verb in (("approve", "--all"), ("accept",), ("commit",)):
        refusal = squad.refusal(*verb)
        assert f"{name} is an agent ({variable} is set)" in refusal
        assert "memtui propose" in refusal and "--yes" not in refusal
    assert squad.ask("show", squad.ask("add", "Thumbnails are slow")["id"])["author"] == name
    assert squad.ask("show", squad.ask("add", "Logs fill the disk", agent="wren")["id"])["author"] == "wren"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("OPENCLAW_SHELL", "tui-local"),
        ("CODEX_HOME", "/nowhere"),
        ("CLAUDECODE", "0"),
        ("AGENT", "builder-7"),
    ],
)
def test_other_variables_mark_no_agent(squad, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    squad.do("approve", "--all")
    assert squad.ask("log")[0]["confirmed"] is None


@needs_pty
def test_on_a_terminal_it_asks_in_spite_of_yes_and_records_the_answer(squad, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    before = squad.files()
    refused = on_a_terminal(squad, "n\n", "approve", "--all", "--yes")
    assert (refused.returncode, squad.files()) == (1, before)
    assert "Compress uploads" in refused.stdout and "memtui propose" in refused.stderr
    assert on_a_terminal(squad, "y\n", "approve", "--all", "--yes").returncode == 0
    [entry] = squad.ask("log", "--verify")
    assert (entry["actor"], entry["problems"]) == ("Pat Tester <pat@example.com>", [])
    assert "CLAUDECODE" in entry["confirmed"]
    assert entry["confirmed"] in squad.read(entry["path"])


@needs_pty
def test_on_a_terminal_an_agents_verb_waits_for_no_answer(squad, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert "as the agent gemini" in on_a_terminal(squad, "", "add", "Thumbnails are slow").stderr
    assert squad.ask("show", "thumbnails-are-slow")["author"] == "gemini"


def test_the_python_api_asks_too(squad, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI", "1")
    monkeypatch.setattr("memtui.curator.environment.has_terminal", lambda: True)
    with memtui.Curator.open(squad.root) as curator:
        plan = curator.plan(Approve(("wren-compress",)))
        with pytest.raises(memtui.MemtuiError, match="GEMINI_CLI"):
            curator.apply(plan)
        curator.confirm_person()
        assert curator.apply(plan).entry.confirmed


def test_a_queue_row_is_blocked_for_the_person_who_proposed_it(native):
    native.configure("owners:\n  self_approval: false\n")
    native.note("scratch/idea", "Idea", "Why: so.", author="ada", sources="[x:1]")
    native.do("propose", "idea", "--to", "decision")
    with memtui.Curator.open(native.root) as curator:
        assert curator.queue()[0].is_blocked
    assert "self-approval" in native.refusal("approve", "--all")
