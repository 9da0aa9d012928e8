"""Browsing, moving and writing memory by key presses."""

import sys

import pytest

AWKWARD = "[/x] [TODO] [@click=app.quit]y \x1b]52;c;A\x07 \u202e"


def test_a_note_is_promoted_to_policy_and_is_stopped_at_each_gate(native, launch):
    native.note("scratch/jitter", "Retry with jitter", author="kim")
    native.write("tests/test_retry.py", "")
    app = launch(native, (80, 24))

    def layer():
        return native.ask("show", "jitter")["layer"]

    app.press("p", "enter").sees("✗ workstream")
    assert layer() == "scratch"
    app.type("api\n")
    assert layer() == "workstream"
    app.press("shift+tab", "p", "enter").sees("✗ provenance", "✗ why").type("commit:abc1234\n")
    assert layer() == "workstream"
    app.lacks("✗ provenance").type("Workers retried at once\n")
    assert layer() == "decision"
    app.press("shift+tab", "p", "enter").sees("✗ enforcement").type("tests/test_retry\n").sees("there is no")
    assert layer() == "decision"
    app.press("end").type(".py\n")
    assert layer() == "policy"
    assert [entry["action"] for entry in native.ask("log", "jitter")] == ["promote"] * 3


def test_demote(squad, launch):
    launch(squad).press("tab", ":demote", "enter")
    assert "Ship on weekdays" in squad.titles("--workstream", "wren")


def test_an_unavailable_action_says_why(squad, launch):
    launch(squad).press(":demote").sees("its own tool needs")


def test_the_detail_pane_has_metadata_history_and_source(squad, launch):
    squad.do("approve", "wren-compress", "--reason", "Disk is full")
    app = launch(squad, (140, 40)).press("tab", "G")
    app.sees("decision · loads at start", "approved by Pat Tester", "Disk is full").lacks("####")
    app.press("t").sees("#### Context")
    app.press(":entries").sees("Audit · 1", "only squad:")


def test_search_narrows_as_you_type_and_includes_archives(squad, launch):
    squad.write(".squad/decisions-archive.md", "### 2029-01-01: Tiny thumbnails\n**By:** Otto\n")
    app = launch(squad).type("/thumbnials").sees("2 matches", "archived")
    app.type(" cache").sees("1 match").press("enter", "escape")
    assert "Cache thumbnails" in app.cursor


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        ("author: kim", "Alpha"),
        ("workstream: web", "Beta"),
        ("status: arch", "Gamma"),
        ("load: never", "Delta"),
    ],
)
def test_filters(native, launch, choice, kept):
    native.note("workstreams/api/a", "Alpha", author="kim")
    native.note("workstreams/web/b", "Beta")
    native.note("archive/workstreams/api/c", "Gamma")
    native.note("workstreams/api/d", "Delta", load="never")
    app = launch(native).type(f"f{choice}\n")
    assert [title for title in ("Alpha", "Beta", "Gamma", "Delta") if title in app.text] == [kept]
    app.press("escape").sees("Alpha", "Beta")


def test_the_meter_shows_the_heaviest_profile_until_another_is_chosen(squad, launch):
    app = launch(squad)
    assert "squad:wren" in app.rows[1] and "(est.)" in app.rows[1]
    assert "squad:otto" in app.press(":meter").type("otto\n").press("2").rows[1]


def test_write_a_new_memory(native, launch):
    app = launch(native).type("nPort clash").press("tab", "tab", "tab").type("Use 8081.").press("ctrl+s")
    assert "Port clash" in app.cursor
    assert native.read("memory/scratch/port-clash.md").endswith("# Port clash\n\nUse 8081.\n")


def test_the_built_in_editor_keeps_line_ends_stray_bytes_and_a_closed_draft(native, launch):
    native.write("memory/scratch/note.md", b"# Note\r\n\r\ncaf\xe9\n")
    launch(native).press("e", "end").type("s").press("escape", "e", "ctrl+s")
    assert native.files()["memory/scratch/note.md"] == b"# Notes\r\n\r\ncaf\xe9\n"


def test_visual_comes_before_editor(native, launch, monkeypatch):
    native.note("scratch/note", "Note")
    native.write("my editor.py", "import sys\nopen(sys.argv[1], 'a').write('More.\\n')\n")
    monkeypatch.setenv("EDITOR", "no-such-editor")
    app = launch(native).press("e").sees("no-such-editor")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{native.root / "my editor.py"}"')
    app.press("e")
    assert native.read("memory/scratch/note.md").endswith("More.\n")


def test_what_an_agent_writes_appears_and_the_cursor_stays(native, launch):
    native.note("scratch/m", "Middle")
    native.note("scratch/z", "Last")
    app = launch(native).press("j")
    native.do("add", "Arrival", agent="kim")
    assert "Last" in app.wait_for("Arrival").cursor


def test_the_mouse_works(squad, launch):
    app = launch(squad).click("Cache thumbnails")
    assert "Cache thumbnails" in app.cursor
    app.click("2 Queue").click("a approve")
    assert squad.ask("queue") == []


def test_the_audit_tab_filters_and_undoes_the_entry_under_the_cursor(squad, launch):
    squad.do("approve", "wren-compress")
    squad.do("add", "Unrelated")
    app = launch(squad).press("7").type("faction: approve\n").sees("Audit · 1", "+ Uploads fill the disk.")
    app.press("z", "enter").sees("undone")
    assert len(squad.ask("queue")) == 1 and "Unrelated" in squad.titles()


def test_awkward_text_stays_text_on_every_screen(native, launch):
    native.note("scratch/[b]odd", AWKWARD, AWKWARD, author='"[/x]"')
    native.do("propose", "[b]odd", "--to", "workstream", "--workstream", "api", agent="[/x]")
    app = launch(native, (160, 40))
    for keys in ([], ["t"], ["p"], ["escape", "2"], ["a"], ["6"], ["z"]):
        app.press(*keys).sees("[/x] [TODO] [@click=app.quit]y ⟦u001B⟧").lacks("\x1b").lacks("\u202e")


def test_one_bad_file_is_reported_and_hides_nothing(native, launch):
    native.note("scratch/good", "Good")
    native.write("memory/scratch/bad.md", "---\ntitle: Auth: use JWT\n---\nText\n")
    launch(native).sees("Good", "Auth: use JWT", "Health 1").press("5").sees("bad.md:2")


def test_with_no_store_it_offers_init(empty, launch):
    launch(empty).sees("No memory found", ".squad/", "demo").press("i").sees("1 Layers")
    assert empty.has("memory/index.md")


def test_with_no_store_it_offers_the_demo(empty, launch):
    launch(empty).press("d").sees("Who takes what")
    assert empty.files() == {}
