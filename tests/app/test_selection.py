"""With rows selected, an action takes the selection or says why it cannot."""

import pytest

from memtui.ui.action import Target
from memtui.ui.action_table import ACTIONS

INBOX = ".squad/decisions/inbox"


@pytest.fixture
def busy(squad):
    for name in ("Second", "Third"):
        squad.write(f"{INBOX}/otto-{name}.md", f"### 2030-06-10: {name}\n**By:** Otto\n**Why:** It helps.\n")
    return squad


@pytest.fixture
def notes(empty):
    """Three notes that have expired, so that Health lists each."""
    empty.do("init")
    for title, author in (("Apples", "kim"), ("Boats", "lee"), ("Clocks", "lee")):
        empty.note(f"scratch/{title.lower()}", title, f"On {title}.", author=author, expires="2030-01-01")
    return empty


def pinned(store):
    return [title for title in ("Apples", "Boats", "Clocks") if store.ask("show", title.lower())["pinned"]]


def test_every_action_in_a_list_says_which_rows_it_takes():
    about_no_row = {
        *("select", "select-group", "select-all", "source", "meter", "proposal-diff", "proposal-source"),
        *("fit", "review", "mark", "close", "accept", "open-group", "sort", "sort-by-use", "draft-review"),
    }
    lists = set(ACTIONS["select"].views)
    silent = {
        name
        for name, action in ACTIONS.items()
        if action.target is Target.NO_ROW
        and lists & set(action.views)
        and action.why_not is not ACTIONS["quit"].why_not
    }
    assert silent == about_no_row


def test_a_key_for_one_row_takes_the_selected_one(busy, launch):
    app = launch(busy).press("2", "space")
    assert "Second" in app.cursor
    app.press("s").type("cache\n").press("enter")
    assert [item["title"] for item in busy.ask("queue")] == ["Second", "Third"]


def test_a_key_for_one_row_refuses_several(busy, launch):
    app = launch(busy).press("2", "space", "space")
    for key, description in (("s", "successor"), ("e", "Edit the text"), ("y", "Copy the id")):
        app.press(key).sees(f"{description}: it takes one row, and 2 are selected")


def test_health_acts_on_the_memories_of_the_selection(notes, launch):
    launch(notes).press("5", "enter", "j", "space", ":pin")
    assert pinned(notes) == ["Apples"]


def test_a_selection_in_another_pane_is_not_passed_over(squad, launch):
    app = launch(squad).press("space", "tab", ":pin").sees("1 selected row is not in this list")
    assert squad.ask("log") == []
    app.press("escape", ":pin").sees("undoes it")


def test_a_selection_outlives_a_filter_that_hides_it(notes, launch):
    app = launch(notes).press("space").type("fauthor: lee\n").press(":pin").sees("not in this list")
    assert pinned(notes) == []
    app.type("fclear\n").press(":pin")
    assert pinned(notes) == ["Apples"]


def test_a_selected_row_that_has_gone_does_not_leave_the_cursor_in_its_place(busy, launch):
    app = launch(busy).press("2", "space")
    (busy.root / INBOX / "wren-compress.md").unlink()
    app.wait_for("Queue 2").press("a").sees("not in this list")
    assert busy.ask("log") == []
