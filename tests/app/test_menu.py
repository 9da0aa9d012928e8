"""The menu of what applies to the row, the palette of every action, and the progress of long work."""

from threading import Event

from memtui.curator.curator import Curator
from memtui.ui.action_table import ACTIONS


def test_the_menu_lists_what_applies_to_the_row_and_runs_it(native, launch):
    native.note("scratch/n", "Port clash")
    app = launch(native, (120, 100)).type("/port\n").press("question_mark")
    app.sees("This row", "x Archive", "Pin or unpin").lacks(ACTIONS["restore"].description)
    app.lacks(ACTIONS["reject"].description).press("question_mark").lacks("This row")
    app.press("question_mark").type("unpin\n")
    assert native.ask("show", "n")["pinned"]


def test_the_palette_reaches_the_actions_of_other_views(squad, launch):
    app = launch(squad, (120, 40))
    app.press(":reject").sees("Go to the row that you mean, then type r.")
    assert app.app.screen.view.label == "Queue" and len(squad.ask("queue")) == 1
    app.press(":tick").says("That works in the Fit view.")
    app.press(":new-task").sees("Title")


def test_one_form_pins_and_sets_the_review_date(native, launch):
    native.note("scratch/n", "Port clash", expires="2030-07-01")
    app = launch(native).type("/port\n").press("D").sees("now 2030-07-01")
    app.press("tab").type("30").press("tab", "right", "enter")
    shown = native.ask("show", "n")
    assert (shown["pinned"], shown["review"]) == (True, "2030-07-15")
    app.press("D").lacks("Expires").press("tab", "left", "enter")
    assert not native.ask("show", "n")["pinned"]


def test_long_work_shows_in_the_footer_until_it_ends(native, launch, monkeypatch):
    native.note("scratch/n", "Port clash")
    app = launch(native).type("/port\n")
    seen = Event()
    plan = Curator.plan

    def plan_once_seen(curator, intent):
        assert seen.wait(30)
        return plan(curator, intent)

    def look():
        if "Checking the change" in app.app.screen.query_one("#footer").render_line(0).text:
            seen.set()

    monkeypatch.setattr(Curator, "plan", plan_once_seen)
    app.every(0.05, look).press("x").sees("undoes it").lacks("Checking the change")


def test_a_form_shows_that_it_is_writing(squad, launch, monkeypatch):
    app = launch(squad).press("2", "h")
    form, seen = app.app.screen, Event()
    apply = Curator.apply

    def apply_once_seen(curator, plan):
        assert seen.wait(30)
        return apply(curator, plan)

    def look():
        if not seen.is_set() and "Writing" in form.key_bar.render_line(0).text:
            seen.set()

    monkeypatch.setattr(Curator, "apply", apply_once_seen)
    app.every(0.05, look).press("enter").sees("Nothing is waiting")
