"""The inbox, incidents, tasks and the brief, by key presses."""

from pathlib import Path

import pytest


def send(store, text, *options):
    return store.ask("inbox", "send", text, *options, agent="kim")["id"]


def test_one_key_acknowledges_every_repeat_and_goes_on(squad, launch):
    for hours in (1, 2):
        send(squad, f"Silent for {hours} h", "--priority", "critical")
    send(squad, "Other")
    app = launch(squad).sees("Inbox 3!").press("3").sees("×2", "unverified").press("a")
    assert "Other" in app.cursor
    assert [m["text"] for m in squad.ask("inbox", "--unread")] == ["Other"]


def test_reply_and_filter(native, launch):
    send(native, "May I?")
    native.ask("inbox", "send", "Noise", agent="lee")
    app = launch(native).press("3").sees("1 to answer").type("f\n").lacks("Noise")
    app.press("a").sees("needs my answer: 1").type("RYes\n").sees("needs my answer: 0").press("escape")
    app.type("fsender: kim\n").lacks("Noise").sees("↩1", "Yes")
    assert [m["text"] for m in native.ask("inbox", "--unread")] == ["Noise"]
    app.press("escape").sees("Noise").type("nHello\n").sees("Hello")


@pytest.mark.parametrize(("action", "folder"), [("to-task", "tasks"), ("to-note", "scratch")])
def test_a_message_becomes_a_task_or_a_note(native, launch, action, folder):
    name = send(native, "Feed is silent")
    launch(native).press("3").type(f":{action}\n").sees("→ ")
    [made] = (native.root / "memory" / folder).iterdir()
    assert f"message:{name}" in made.read_text()


def test_a_critical_message_is_announced(native, launch):
    app = launch(native)
    send(native, "[b]Disk is full", "--priority", "critical")
    app.wait_for("Critical, from kim: [b]Disk is full")


def test_a_tampered_message_shows_what_changed(native, launch):
    native.do("inbox", "ack", send(native, "Lost 900 orders"))
    path = native.ask("inbox")[0]["path"]
    native.write(path, native.read(path).replace("900", "9"))
    launch(native, (140, 40)).press("3").sees("edited after it was acknowledged", "- Lost 900 orders")


def test_from_a_log_to_a_resolved_incident_and_its_proposed_rule(squad, launch):
    squad.write(".squad/log/2030-06-14-x.md", "# Files were deleted\n\nAll of them.\n")
    app = launch(squad).press("tab", "tab", "tab").type(":memory-to-incident\n").sees("✗ missing")
    app.type("agit add -A\n").sees("✗ rule").type("Stage files by name.\n").sees("✗ recheck")
    app.type("The hook refuses it\n").sees("resolved", "1 of 1 without a rule")
    app.type(":propose-rule\n").sees("Proposed, and not in force yet")
    app.press("p", "enter").sees("In force (decision)").press("f").sees("Every incident has its rule")


def test_from_an_alarm_to_a_rule_without_leaving_the_tab(empty, launch):
    empty.write("CLAUDE.md", "# Shop\n\nRun the tests first.\n")
    for hour in (6, 7, 8):
        empty.ask("inbox", "send", f"Silent for {hour} h", agent="kim", now=f"2030-06-15T0{hour}:00Z")
    app = launch(empty, (80, 24)).press("3").sees("steady · 6 h → 7 h → 8 h", "Tasks · none")
    assert "Incidents · none" in app.rows[-3] and "Tasks · none" in app.rows[-2]
    app.press("p").sees("all read", "1 of 1 without a rule")
    assert "no rule" in app.cursor
    app.type("pIt hung\n").type("Always set a timeout on the feed.").sees("load at start")
    app.press("enter").sees("In force (advisory policy)").lacks("no rule")
    assert "Always set a timeout on the feed" in empty.run("context", "--profile", "claude").out
    empty.ask("inbox", "send", "Silent for 9 h", agent="kim")
    app.wait_for("1 unread").press("shift+tab", "g", "p").sees("all read")
    [incident] = empty.ask("incident", "list")
    assert len(incident["sources"]) == 4


def test_tasks_are_added_claimed_and_shown_with_their_workstream(squad, launch):
    app = (
        launch(squad).type(":tasks\n").type("nSpeed up the linter").press("tab", "tab", "tab").type("wren\n")
    )
    app.type(":set-task\n").press("right", "enter")
    assert squad.ask("task", "list")[0]["claimed_by"] == "Pat Tester"
    app.press("1", "tab", "tab", "j")
    assert "Speed up the linter" in app.cursor
    app.press("3", "a").sees("Tasks · none open").press("f").sees("☑ Speed up the linter")


def test_the_audit_tab_exports_what_it_shows(native, launch):
    native.do("add", "Old", now="2030-01-01T00:00Z")
    native.do("add", "Recent")
    launch(native).press("7").type("flast week\n").press(":export").sees("Exported 1 entry")
    [report] = Path.home().glob("memtui-audit-*.md")
    assert "Recent" in report.read_text() and "Old" not in report.read_text()
