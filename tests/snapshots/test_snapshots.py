"""Each screen, on the demo store. `make snapshots` takes new ones; look at them before you commit them."""

import pytest
from textual.widgets import Input, TextArea

from memtui.ui.app import MemtuiApp
from support.driver import until_idle

SMALL, LARGE = (80, 24), (140, 40)
_TO_JITTER = "slash j i t t e r enter"
SCREENS = {
    "start-small": (SMALL, ""),
    "layers-large": (LARGE, "tab tab tab"),
    "search": (SMALL, "slash r e t r y"),
    "outline": (SMALL, "slash o v e r v i e w enter enter j space"),
    "queue-small": (SMALL, "2 j j"),
    "queue-large": (LARGE, "2"),
    "promote": (SMALL, "slash m i d n i g h t enter p"),
    "inbox-small": (SMALL, "3"),
    "inbox-large": (LARGE, "3 tab"),
    "resolve": (SMALL, "3 tab a"),
    "changes-small": (SMALL, "4 j"),
    "changes-large": (LARGE, "4 j j"),
    "health-small": (SMALL, "5"),
    "health-large": (LARGE, "5 j j j"),
    "budget-small": (SMALL, "6"),
    "agents-view": (SMALL, "6 t tab G"),
    "fit": (SMALL, "F j"),
    "audit": (LARGE, "7 j j j j j"),
    "history": (LARGE, f"{_TO_JITTER} d"),
    "supersede": (SMALL, f"{_TO_JITTER} s"),
    "editor": (SMALL, f"{_TO_JITTER} e"),
    "tidy": (SMALL, "colon t i d y enter"),
    "menu": (SMALL, "2 question_mark"),
    "palette": (SMALL, "colon"),
}


@pytest.fixture(autouse=True)
def unchanging(monkeypatch):
    # Commit hashes would tie each picture to every byte of the sample.
    monkeypatch.setattr("memtui.store.git.repository.Git.commits", lambda *_: ())
    # The watcher reads the store again once it has started, which may be just as the picture is taken.
    monkeypatch.setattr("memtui.ui.backend.Backend.watch", lambda _, on_change: on_change(None))


def compare(snap_compare, root, size, keys):
    async def prepare(pilot):
        await until_idle(pilot)
        for key in keys.split():
            await pilot.press(key)
            await until_idle(pilot)
        for box in (*pilot.app.screen.query(Input), *pilot.app.screen.query(TextArea)):
            box.cursor_blink = False

    return snap_compare(MemtuiApp(root), terminal_size=size, run_before=prepare)


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, demo, name):
    assert compare(snap_compare, demo.root, *SCREENS[name])


def test_welcome(snap_compare, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / "project").mkdir()
    assert compare(snap_compare, tmp_path / "project", SMALL, "")
