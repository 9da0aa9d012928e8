"""Each screen, on the demo store. `make snapshots` takes new ones; look at them before you commit them."""

import pytest
from textual.widgets import Input, TextArea

from memtui.ui.app import MemtuiApp
from support.driver import until_idle

SMALL, LARGE = (80, 24), (140, 40)
SCREENS = {
    "layers-small": (SMALL, "tab G"),
    "layers-large": (LARGE, "tab G"),
    "search": (SMALL, "slash r e t r y"),
    "queue-small": (SMALL, "2 j"),
    "queue-large": (LARGE, "2"),
    "promote": (SMALL, "tab tab tab G p"),
    "audit": (LARGE, "7 G k k"),
    "inbox-small": (SMALL, "3"),
    "inbox-large": (LARGE, "3 G"),
    "incidents": (LARGE, "3 tab"),
    "resolve": (SMALL, "3 tab a"),
    "tasks": (SMALL, "3 tab tab"),
    "health-small": (SMALL, "5"),
    "health-large": (LARGE, "5 j j j"),
    "budget-small": (SMALL, "6"),
    "budget-large": (LARGE, "6 j j j j"),
    "agents-view": (SMALL, "6 G t tab G"),
    "fit": (SMALL, "6 G k F P j"),
    "changes": (LARGE, "4"),
    "history-small": (SMALL, "tab G d"),
    "history-large": (LARGE, "tab G d"),
    "supersede": (SMALL, "tab G s"),
    "passage": (SMALL, "tab tab w enter G V j j j space j"),
    "tidy": (SMALL, ":tidy"),
    "close": (SMALL, "tab tab W enter p"),
    "placing": (SMALL, "slash s m a l l space c o m enter p"),
    "help": (SMALL, "2 question_mark"),
    "palette": (SMALL, "ctrl+p"),
    "editor": (SMALL, "e"),
}


@pytest.fixture(autouse=True)
def unchanging(monkeypatch):
    # Commit hashes would tie each picture to every byte of the sample.
    monkeypatch.setattr("memtui.store.git.repository.Git.commits", lambda *_: ())
    # The watcher reads the store again once it has started, which may be just as the picture is taken.
    monkeypatch.setattr("memtui.ui.backend.Backend.watch", lambda *_: None)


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
