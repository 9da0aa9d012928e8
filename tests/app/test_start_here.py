"""Start here and `status`: what is listed, in which order, and where enter leads."""

import shlex
import threading

from memtui.queries.health import rules as health_rules
from memtui.ui.features.layers.start import StartPane

RULES = "# Rules\n\n- Always wedge the clay.\n- Never open a hot kiln.\n"


def kinds(store):
    return [todo["kind"] for todo in store.ask("status", "--all")]


def test_harm_comes_first_and_each_command_works(demo):
    todos = demo.ask("status", "--all")
    found = [todo["kind"] for todo in todos]
    in_order = ["critical", "secret", "budget", "unanswered", "no-rule", "proposals", "tidy"]
    assert [kind for kind in found if kind in in_order] == in_order
    assert demo.ask("status") == todos[:4]
    assert all(todo["gain"] and todo["advice"] for todo in todos)
    for todo in todos:
        if todo["kind"] in ("critical", "unanswered", "no-rule", "broken-link"):
            assert len(demo.run(*shlex.split(todo["command"])[1:], "--json").json) >= todo["count"]


def test_the_pane_lists_what_status_does(demo, launch):
    expected = [todo["text"] for todo in demo.ask("status", "--all")]
    app = launch(demo, stays=True).wait_for(f"Start here · 4 of {len(expected)} ")
    assert [todo.text for todo in app.app.screen.query_one(StartPane).items] == expected


def test_a_healthy_store_says_so_and_a_lost_rule_comes_first(empty, launch):
    empty.write("CLAUDE.md", RULES)
    empty.git("init")
    empty.commit_all()
    empty.do("changes", "--keep")
    assert empty.run("status").out == "All is well. Nothing needs you.\n"
    app = launch(empty, (80, 24), stays=True).sees("All is well")
    empty.write("CLAUDE.md", RULES.replace("- Never open a hot kiln.", "See [the log](firing.md)."))
    assert kinds(empty) == ["lost-rules", "changes", "broken-link"]
    app.wait_for("1 rule no longer loads").lacks("All is well").sees("Never open a hot kiln")
    assert "Never open" in app.press("enter").cursor
    app.press("1", "G", "enter").sees("1 finding · only broken")


def test_on_a_first_look_a_loss_from_long_ago_is_no_alarm(empty, monkeypatch):
    empty.git("init")
    for day, rules in (("2030-01-01", RULES), ("2030-03-01", "# Rules\n\nSee [the log](firing.md).\n")):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{day}T12:00:00Z")
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
        empty.write("CLAUDE.md", rules)
        empty.commit_all()
    assert kinds(empty) == ["broken-link", "lost-rules", "changes"]
    assert not any(todo["urgent"] for todo in empty.ask("status"))


def test_the_saving_is_what_the_fit_gives(empty, launch):
    lines = []
    for number in range(90):
        empty.write(f".claude/memory/batch-{number}.md", f"# Batch {number}\n\nIt came out well.\n")
        lines.append(
            f"- [Batch {number}](batch-{number}.md) — done, {number} mugs went to the market stall\n"
        )
    empty.write(".claude/memory/MEMORY.md", "".join(lines))
    [todo] = [todo for todo in empty.ask("status", "--all") if todo["kind"] == "saving"]
    [effect] = empty.ask(*shlex.split(todo["command"])[1:], "--dry-run")["effect"]
    promised = float(todo["text"].split()[3].removesuffix("k")) * 1000
    assert promised - 50 <= effect["tokens_before"] - effect["tokens_after"] <= promised * 1.1
    assert not effect["lost"]
    launch(empty, stays=True).click("Fit can save").press("enter").sees("to spare · all rules stay")


def test_a_quick_row_waits_for_no_slow_check_and_moves_nothing(squad, launch, monkeypatch):
    app = launch(squad, (100, 40)).press("tab")
    may_end, seen = threading.Event(), []
    findings_of = health_rules.findings_of

    def slow(*arguments, **options):
        assert may_end.wait(30)
        return findings_of(*arguments, **options)

    def look():
        pane = app.app.screen.query_one("#start")
        has_alarm = any(todo.kind == "critical" for todo in pane.items)
        if has_alarm and not may_end.is_set():
            seen.append(f"{pane.border_title} {pane.empty_text}")
            may_end.set()

    def place_of_cursor():
        return next(y for y, row in enumerate(app.rows) if "▸" in row), app.cursor

    before = place_of_cursor()
    monkeypatch.setattr(health_rules, "findings_of", slow)
    app.every(0.02, look)
    squad.do("inbox", "send", "The kiln is on fire", "--priority", "critical", agent="otto")
    app.wait_for("1 critical message is unread")
    assert "checking…" in seen[0].lower()
    assert place_of_cursor() == before
    assert "kiln is on fire" in app.press("escape", "enter").cursor


def test_fit_opens_on_the_reference_text_of_a_long_policy_file(demo, launch):
    rules = [line for line in demo.read("CLAUDE.md").splitlines() if line.startswith(("Never", "- Never"))]
    before = len(demo.read("CLAUDE.md"))
    launch(demo, stays=True).press("F").sees("all rules stay").press("a").sees("nothing is lost").press(
        "enter"
    )
    assert len(demo.read("CLAUDE.md")) < before / 3
    assert len(rules) == 3 and all(rule in demo.read("CLAUDE.md") for rule in rules)


def test_an_edit_of_a_finding_starts_at_its_line(empty, launch):
    empty.write("CLAUDE.md", RULES + "\n## Logs\n\nKeep them short.\n\nSee [the log](firing.md).\n")
    launch(empty).press("5", "e").type("Please. ").press("ctrl+s", "enter")
    assert "\nPlease. See [the log]" in empty.read("CLAUDE.md")
