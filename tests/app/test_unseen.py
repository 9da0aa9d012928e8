"""A key writes only what was on screen when it was typed."""

import asyncio

import pytest

from memtui.ui.dialogs.picker import Picker
from memtui.ui.dialogs.review import ReviewDialog
from support.driver import Driver

INBOX = ".squad/decisions/inbox"
DROPPED = "Not done"


@pytest.fixture
def busy(squad):
    """Return a store with three proposals that need no form."""
    for name in ("Second", "Third"):
        squad.write(f"{INBOX}/otto-{name}.md", f"### 2030-06-10: {name}\n**By:** Otto\n**Why:** It helps.\n")
    return squad


def actions(store):
    return [entry["action"] for entry in store.ask("log")]


def test_keys_typed_during_start_up_move_but_do_not_write(busy):
    app = Driver(busy.root, (100, 36), typed_at_start="2aaaj")
    try:
        assert "Second" in app.sees(DROPPED).cursor
        assert actions(busy) == []
    finally:
        app.close()


def test_a_store_is_not_started_before_the_offer_is_up(empty):
    app = Driver(empty.root, (100, 36), typed_at_start="i")
    try:
        app.sees(DROPPED)
        assert not empty.has(".memtui")
    finally:
        app.close()


def test_only_the_first_of_three_quick_approvals_is_obeyed(busy, launch):
    app = launch(busy).press("2").type_ahead("aaa").sees(DROPPED, "undoes it")
    assert actions(busy) == ["approve"]
    app.press("a", "a").sees("Nothing is waiting")


@pytest.mark.parametrize("keys", ["v", "2a", "2l"])
def test_a_row_that_was_never_painted_is_not_written(busy, launch, keys):
    launch(busy).press("7").type_ahead(f"1{keys}").sees(DROPPED)
    assert actions(busy) == []


def test_text_reaches_a_form_that_is_opening_but_enter_waits_for_it(busy, launch):
    app = launch(busy).press("2").type_ahead("ra bad idea\n").sees(DROPPED, "a bad idea")
    assert actions(busy) == []
    app.press("enter")
    assert busy.ask("log")[0]["reason"] == "a bad idea"
    app.type_ahead("z\n").sees(DROPPED, "Undo: Reject")
    assert actions(busy) == ["reject"]


def test_text_waits_for_a_slow_form_that_the_palette_opens(busy, launch, monkeypatch):
    async def mount_slowly(_dialog):
        await asyncio.sleep(0.2)

    async def close_slowly(_dialog):
        await asyncio.sleep(0.1)

    monkeypatch.setattr(ReviewDialog, "on_compose", mount_slowly, raising=False)
    monkeypatch.setattr(Picker, "on_unmount", close_slowly, raising=False)
    launch(busy).press("2").type_ahead(":reject\nall wrong").sees("Reject", "all wrong")


def test_enter_waits_for_the_preview_of_the_typing(native, launch):
    app = launch(native).press(":jot").type("Port").type_ahead(" clash\n").sees(DROPPED, "Port clash")
    app.press("enter").lacks("esc cancel")


def test_enter_need_not_wait_for_the_reason(busy, launch):
    launch(busy).press("2", "r").type_ahead("Too early\n").lacks(DROPPED)
    assert busy.ask("log")[0]["reason"] == "Too early"


def test_a_theme_is_saved_by_a_click_but_not_by_an_early_enter(squad, launch):
    app = launch(squad).type_ahead(":theme\nlight\n").sees(DROPPED)
    assert app.app.theme != "light"
    assert app.press("escape", ":theme").click("light").app.theme == "light"


def test_a_commit_is_not_agreed_to_unseen(busy, launch):
    busy.commit_all()
    launch(busy).press("2", "a").type_ahead("c\n").sees(DROPPED, "Commit to git")
    assert busy.git("status", "--porcelain")


@pytest.mark.parametrize(("key", "warning"), [("l", "changed just now"), ("r", "changed just before")])
def test_a_row_that_slides_under_the_cursor(busy, launch, monkeypatch, key, warning):
    monkeypatch.setattr("memtui.ui.backend.Backend.watch", lambda _, on_change: on_change(None))
    app = launch(busy).press("2")
    (busy.root / INBOX / "wren-compress.md").unlink()
    app.type_after_refresh(key).sees(warning)
    assert actions(busy) == []


def test_a_refresh_that_leaves_the_row_alone_drops_no_key(busy, launch):
    app = launch(busy).press("2")
    busy.append(f"{INBOX}/otto-Third.md", "More.\n")
    app.type_after_refresh("a")
    assert actions(busy) == ["approve"]
