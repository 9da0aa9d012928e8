"""An edit in an editor, while an agent writes. The person's text is merged or kept, and never lost."""

import os
import sys
from pathlib import Path

import click
import pytest
from platformdirs import user_state_path

from support.driver import Driver

GATE = "## Gate\n\nNever leave the gate open.\n- oil the hinges\n- lock it at dusk\n- swep the path\n"
RULES = f"# Rules\n\n{GATE}\n## Last\n\nGo home.\n"
NAME = "claude:CLAUDE.md#gate"
NOTE = "memory/scratch/gate.md"
WIDE = (160, 40)


def drafts():
    return sorted((user_state_path("memtui", appauthor=False) / "drafts").glob("*"))


def kept_draft():
    """Return the path of the one draft, which holds the person's edit and is private."""
    [draft] = drafts()
    assert "sweep" in draft.read_text()
    if os.name == "posix":
        assert draft.stat().st_mode & 0o777 == 0o600
    return str(draft)


@pytest.fixture
def editor(native, monkeypatch):
    """Sets an editor that fixes a typo. While it is open, `files` are written; None removes one."""

    def use(files, status=0):
        script = Path.home() / "editor.py"
        script.write_text(
            "import sys, pathlib\n"
            "draft = pathlib.Path(sys.argv[1])\n"
            "draft.write_bytes(draft.read_bytes().replace(b'swep', b'sweep'))\n"
            "draft.chmod(0o644)\n"
            f"for name, text in {files!r}.items():\n"
            f"    path = pathlib.Path({str(native.root)!r}, name)\n"
            "    path.unlink() if text is None else path.write_bytes(text.encode())\n"
            f"sys.exit({status})\n"
        )
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" -S "{script}"')

    monkeypatch.setattr("memtui.cli.editing.is_terminal", lambda: True)
    native.write("CLAUDE.md", RULES)
    return use


@pytest.mark.parametrize(
    ("theirs", "is_merged"),
    [
        (RULES.replace("path\n", "path\n- feed the goats\n"), True),
        (RULES.replace("dusk", "noon"), True),
        (RULES.replace("dusk", "noon").replace("\n", "\r\n"), True),
        (RULES.replace("## Gate", "## The garden gate"), True),
        (RULES.replace("Go home", "Go out"), False),
        (RULES.replace("## Gate", "## Gate\n\nAnother one.\n\n## Gate"), False),
    ],
)
def test_a_clean_change_is_merged_and_shown(native, editor, theirs, is_merged):
    editor({"CLAUDE.md": theirs})
    result = native.run("edit", NAME, "--yes")
    assert native.read("CLAUDE.md") == theirs.replace("swep", "sweep")
    assert ("your edit and theirs" in result.err and "+- sweep" in result.err) == is_merged
    assert (result.code, drafts()) == (0, [])


@pytest.mark.parametrize("verb", ["edit", "shorten"])
@pytest.mark.parametrize(
    ("theirs", "status", "said"),
    [
        (RULES.replace("the path", "the yard"), 0, 'change "- swep the path" (line 6'),
        (RULES.replace(GATE, "## Gateway\n\nA different rule.\n"), 0, "was removed"),
        (None, 0, "was removed"),
        (RULES, 3, "ended with status 3"),
    ],
)
def test_otherwise_the_draft_is_kept(native, editor, verb, theirs, status, said):
    editor({"CLAUDE.md": theirs, "AGENTS.md": "# Other\n"}, status)
    result = native.run(verb, NAME, "--yes")
    assert (result.code, native.files().get("CLAUDE.md")) == (1, theirs and theirs.encode())
    assert said in result.err and f"\n{kept_draft()}\n" in result.err


def test_the_edit_follows_a_moved_file_but_not_a_copy(native, editor):
    native.write(NOTE, GATE)
    editor({NOTE: None, "memory/scratch/door.md": GATE})
    assert "your edit goes to memory/scratch/door.md" in native.run("edit", NOTE, "--yes").err
    assert "sweep" in native.read("memory/scratch/door.md")
    native.write("AGENTS.md", RULES)
    editor({"CLAUDE.md": None})
    assert "was removed" in native.run("edit", NAME, "--yes").err
    assert native.read("AGENTS.md") == RULES


def test_a_proposal_is_merged_too(native, editor):
    native.write_squad()
    path = ".squad/decisions/inbox/wren-gate.md"
    native.write(path, GATE)
    editor({path: GATE + "- more\n"})
    assert native.run("edit", "wren-gate", "--yes").code == 0
    assert native.read(path) == GATE.replace("swep", "sweep") + "- more\n"


def test_expect_merges_nothing(native, editor):
    pin = native.ask("show", NAME)["hash"]
    editor({"CLAUDE.md": RULES.replace("dusk", "noon")})
    result = native.run("edit", NAME, "--expect", pin, "--yes")
    assert "not the one that was reviewed" in result.err and kept_draft() in result.err


@pytest.mark.parametrize("verb", ["edit", "shorten"])
def test_a_merged_change_stays_in_the_queue(native, editor, verb):
    native.do("accept")
    editor({"CLAUDE.md": RULES.replace("dusk", "noon")})
    justification = ["--enforced-by", "review"] if verb == "shorten" else []
    assert native.run(verb, NAME, "--yes", *justification).code == 0
    [item] = native.ask("queue")
    native.do("reject", item["id"])
    assert GATE.replace("swep", "sweep") in native.read("CLAUDE.md")


def test_a_change_during_the_question_is_merged_and_asked_about_again(native, editor, monkeypatch):
    questions = []

    def confirm(_, question):
        questions.append(question)
        native.write("CLAUDE.md", RULES.replace("dusk", "noon"))

    monkeypatch.setattr("memtui.cli.perform.confirm", confirm)
    editor({})
    assert (native.run("edit", NAME).code, len(questions)) == (0, 2)
    assert native.read("CLAUDE.md") == RULES.replace("dusk", "noon").replace("swep", "sweep")


def test_an_interrupt_or_a_dry_run_keeps_the_draft(native, editor, monkeypatch):
    def confirm(_, question):
        raise click.Abort

    monkeypatch.setattr("memtui.cli.perform.confirm", confirm)
    editor({})
    for options in ([], ["--dry-run"]):
        said = native.run("edit", NAME, *options).err
        assert kept_draft() in said
        drafts()[0].unlink()


def test_the_app_shows_a_merge_and_one_that_arrives_during_the_preview(native, editor, launch):
    theirs = RULES.replace("dusk", "noon")
    editor({"CLAUDE.md": theirs})
    app = launch(native).press("e").sees("your edit and theirs", "+ - lock it at noon", "sweep")
    theirs = theirs.replace("oil", "paint")
    native.write("CLAUDE.md", theirs)
    app.press("enter").sees("changed after it was shown", "+ - paint the hinges").press("enter")
    assert (native.read("CLAUDE.md"), drafts()) == (theirs.replace("swep", "sweep"), [])


def test_the_app_names_the_draft_of_a_cancelled_edit_and_of_a_conflict(native, editor, launch):
    editor({})
    app = launch(native, WIDE).press("e", "escape")
    app.sees(kept_draft()).press("escape")
    editor({"CLAUDE.md": RULES.replace("the path", "the yard")})
    draft = kept_draft()
    app.press("e").sees("both edits change", draft).press("escape")
    app.press("e", "enter")
    assert "sweep the yard" in native.read("CLAUDE.md")
    assert app.app.unapplied_drafts == [Path(draft)]


def test_the_built_in_editor_merges_too(native, launch):
    native.write(NOTE, GATE)
    app = launch(native).press("e", "end").type("s")
    native.append(NOTE, "- more\n")
    app.press("ctrl+s").sees("your edit and theirs").press("enter")
    assert native.read(NOTE) == GATE.replace("Gate", "Gates") + "- more\n"


@pytest.mark.parametrize("key", ["e", "n"])
def test_quitting_keeps_what_was_typed(native, key):
    native.write(NOTE, GATE)
    app = Driver(native.root, WIDE).leave_start().press(key).type("sweep")
    app.close()
    assert app.app.unapplied_drafts == [Path(kept_draft())]
