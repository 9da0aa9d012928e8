"""A mistake in a command, or in where it is run, is caught or explained."""

import os
import subprocess

import pytest

from support.store import COMMAND


def test_an_acknowledgement_leaves_a_message_for_its_recipient_until_they_answer(native):
    sent = native.do("inbox", "send", "The draft is ready", "--to", "ledger, otto", agent="quill")["id"]
    native.do("inbox", "send", "The disk is full", agent="quill")
    native.do("inbox", "ack", "--all")
    assert native.ask("inbox", "--unread") == []
    next_year = "2031-06-15T09:00:00+00:00"
    read = native.run("context", agent="ledger", now=next_year).out
    assert "The draft is ready" in read and "The disk is full" not in read
    assert [row["id"] for row in native.ask("inbox", "--to", "ledger", "--unread")] == [sent]
    assert "The draft is ready" not in native.run("context", now=next_year).out
    native.do("inbox", "reply", sent, "Thanks", agent="ledger")
    assert "The draft is ready" not in native.run("context", agent="ledger").out
    assert "The draft is ready" in native.run("context", agent="otto").out


@pytest.mark.parametrize(
    "path",
    [".squad/decisions/inbox/README.md", ".squad/decisions/inbox/readme.txt", ".memtui/proposals/README.md"],
)
def test_a_readme_is_no_proposal(squad, path):
    squad.write(path, "# About this folder\n")
    assert [row["title"] for row in squad.ask("queue")] == ["Compress uploads"]


@pytest.mark.parametrize(
    "verb",
    [
        ("add", "Idea", "--workstream"),
        ("jot", "A line", "--workstream"),
        ("state", "--body", "Fine"),
        ("task", "add", "Do it", "--workstream"),
        ("promote", "loose", "--to", "workstream", "--workstream"),
        ("propose", "loose", "--to", "workstream", "--workstream"),
    ],
)
def test_a_name_one_typo_from_a_workstream_is_questioned(native, verb):
    agent = None if verb[0] == "promote" else "ada"
    native.note("workstreams/billing/vat", "VAT")
    native.note("workstreams/sprint-4/goal", "Goal")
    native.note("scratch/loose", "Loose")

    def warnings(name):
        found = native.ask(*verb, name, "--dry-run", agent=agent)["warnings"]
        return [line for line in found if "did you mean" in line]

    assert "did you mean billing?" in warnings("biling")[0]
    assert warnings("billing") == warnings("Billing") == warnings("search") == warnings("sprint-5") == []


def test_a_squad_agent_with_no_history_yet_is_a_workstream_too(squad):
    preview = squad.ask("approve", "--all", "--to", "workstream", "--workstream", "oto", "--dry-run")
    assert any("did you mean otto?" in line for line in preview["warnings"])


def test_demote_never_goes_up_and_promote_says_when_it_goes_down(native):
    native.note("scratch/idea", "Idea")
    native.note("decisions/oil", "Oil")
    assert "memtui promote" in native.refusal("demote", "idea", "--to", "workstream", "--workstream", "w")
    assert "memtui promote" in native.refusal("demote", "idea", "--to", "decision", "--lines", "3")
    assert "demotes" in native.do("promote", "oil", "--to", "scratch")["warnings"][0]


@pytest.mark.parametrize(
    "flag", [("--workstream", "w"), ("--kind", "fact"), ("--source", "x:1"), ("--from", "oil"), ("--held",)]
)
def test_a_git_note_refuses_what_it_cannot_hold(native, flag):
    native.commit_all()
    result = native.run("add", "Idea", "--commit", "HEAD", *flag)
    assert result.code == 2 and flag[0] in result.err
    assert native.titles() == []


def test_a_flag_without_its_partner_is_pointed_out(native):
    native.note("decisions/oil", "Oil")
    assert (
        "--title does nothing" in native.run("demote", "oil", "--to", "scratch", "--title", "T", "--yes").err
    )


@pytest.mark.parametrize(
    "header", ["---\nauthor: ada\n", "---\ntitle: Auth: use JWT\n---\n", "---\na: b\n---\n---\nc: d\n---\n"]
)
@pytest.mark.parametrize("verb", ["confirm", "pin", "extend"])
def test_nothing_is_written_into_a_broken_header(native, header, verb):
    native.write("memory/decisions/auth.md", header + "# Auth\n\nWhy: so.\n")
    assert "memory/decisions/auth.md:" in native.refusal(verb, "memory/decisions/auth.md")
    native.do("fix", "--rule", "bad-frontmatter")
    native.do(verb, "memory/decisions/auth.md")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs /dev/full and a POSIX shell")
@pytest.mark.parametrize(
    ("script", "code", "words"),
    [
        ('"$@" list >&-', 0, ""),
        ('"$@" list --json >/dev/full', 1, "could not be written"),
        ('"$@" --help >/dev/full', 1, "could not be written"),
        ('"$@" show nothing 2>/dev/full', 1, ""),
        ('"$@" archive oil <&-', 1, "no terminal"),
        ('"$@" edit oil --text - --yes <&- 2>&-', 1, ""),
        ('mkdir gone; cd gone; rmdir ../gone; "$@" list', 2, "has been deleted"),
        ('top=$PWD; mkdir gone; cd gone; rmdir ../gone; "$@" -C "$top" archive oil --yes', 0, ""),
    ],
)
def test_a_missing_stream_or_folder_gives_no_traceback(native, script, code, words):
    native.note("decisions/oil", "Oil")
    command = ["sh", "-c", script, "sh", *COMMAND]
    done = subprocess.run(command, cwd=native.root, capture_output=True, text=True, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr
    assert words in done.stderr


@pytest.mark.parametrize(("verb", "code"), [("list", 0), ("check", 1)])
def test_a_reader_that_leaves_early_changes_no_exit_code(native, verb, code):
    native.configure("commit: maybe\n")
    native.note("decisions/oil", "Oil")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*COMMAND, verb], cwd=native.root, stdout=writing, stderr=subprocess.PIPE, check=False
    )
    os.close(writing)
    assert (done.returncode, b"Traceback" in done.stderr) == (code, False)
