"""Supersession, the lifecycle, reviews and tidying, by key presses."""

import pytest

from support.store import TODAY


@pytest.fixture
def store(native):
    native.note("decisions/a-fixed", "Fixed webhook retries", "Wait 30 seconds.\n\nWhy: simple.")
    native.note("decisions/b-csv", "Exports in CSV", "Use commas.\n\nWhy: tools.")
    native.note("decisions/c-jitter", "Random webhook retries", "Wait 45 seconds.\n\nWhy: simple.")
    return native


def test_pick_a_successor_similar_ones_first_then_see_the_diff(store, launch):
    app = launch(store, (140, 40)).press("s")
    assert any("Random webhook" in row and "% · decision" in row for row in app.rows)
    app.press("down", "down", "down", "enter").type("Herds\n").sees("supersedes Fixed webhook retries")
    app.press("d").sees("chain, oldest first", "why Herds", "metadata")
    assert any("Wait 30" in row and "Wait 45" in row for row in app.rows)
    assert not any("Wait 30" in row and "Wait 45" in row for row in app.press("t").rows)
    app.press("k", "enter").sees("only superseded", "superseded by Random").press(":restore", "enter")
    assert store.ask("show", "a-fixed")["status"] == "active"


def test_compare_any_two_versions(store, launch):
    store.do("supersede", "a-fixed", "b-csv")
    store.do("supersede", "b-csv", "c-jitter")
    launch(store).press("d", "g", "space", "j", "j").sees("Wait 30", "Wait 45").lacks("commas")


def test_shorten_and_merge_in_the_editor(store, launch):
    app = launch(store).press("s", "down", "enter", "down", "down", "ctrl+k", "ctrl+s", "enter")
    assert "Wait 30" not in store.read("memory/decisions/fixed-webhook-retries.md")
    app.press("A", "s", "enter", "ctrl+s").sees("Merge 3 memories").press("enter")
    assert len(store.titles("--layer", "decision", "--status", "active")) == 1


def test_approve_a_proposal_as_a_successor(squad, launch):
    launch(squad).press("2", "s").type("cache\n").sees("will be archived").press("enter")
    assert squad.ask("show", "cache-thumb")["status"] == "superseded"


def test_search_shows_a_superseded_hit_with_its_successor(store, launch):
    store.do("supersede", "a-fixed", "c-jitter")
    launch(store).type("/fixed").sees("superseded", "→ Random webhook retries")


def test_one_key_each(native, launch):
    native.note("scratch/n", "Note", created="2030-01-01")
    app = launch(native).sees("expired")
    for key, field, value in (
        (":extend", "expires", "2030-06-22"),
        ("v", "verified", TODAY),
        (":pin", "pinned", True),
        ("x", "status", "archived"),
    ):
        app.press(key)
        assert native.ask("show", "n")[field] == value


def test_set_dates_and_record_a_failure(squad, launch):
    launch(squad).press("tab", "D").type("30\n").press(":used", "right", "enter")
    shown = squad.ask("show", "ship-on")
    assert (shown["expires"], shown["failures"]) == ("2030-07-15", 1)


def test_a_tidy_writes_nothing_until_its_one_preview(native, launch):
    native.note("scratch/a", "Stale", created="2030-01-01")
    native.note("scratch/b", "Wanted", created="2030-01-01")
    native.note("decisions/c", "Due", review="2030-01-01")
    before = native.files()
    app = launch(native).press(":tidy", "j", ":will-pin", "v", "a").sees("Tidy: archive 1, confirm 1, pin 1")
    assert native.files() == before
    app.type("\n/stale").sees("1 match", "archived")
    app.press("escape", "z", "enter")
    assert native.files() == before


def test_close_a_workstream(squad, launch):
    launch(squad).press(":close").type("wren\n").press("p", "a").sees("✗ why").type("It saves time\n")
    assert squad.ask("show", "the-linter")["layer"] == "decision"
