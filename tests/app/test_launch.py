"""The app takes keys early because it imports, mounts and lays out little. These count that work."""

import ast
import asyncio
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from textual.screen import Screen

from memtui import ui
from memtui.queries.health import rules
from memtui.store.cache import files as cache_files
from memtui.ui import background
from memtui.ui.background import Chores
from memtui.ui.view import View
from support.driver import Driver

FIRST_SCREEN = """
import sys
from pathlib import Path
from memtui.ui.app import MemtuiApp

def stop(app):
    print(*sys.modules, file=sys.__stdout__)
    app.exit()

MemtuiApp._replay_typed_keys = stop
MemtuiApp(Path(sys.argv[1])).run(headless=True)
"""
NOT_FOR_THE_FIRST_SCREEN = (
    "markdown_it",
    "rapidfuzz",
    "memtui.actions",
    "memtui.queries.changes",
    "memtui.queries.health",
    "memtui.queries.reach",
    "memtui.snapshot.suggestions",
    "memtui.ui.dialogs",
)


def mounted_views(app):
    return [view.label for view in app.app.screen.query(View)]


def test_the_app_takes_keys_before_it_imports_a_planner_a_check_or_a_dialog(demo):
    modules = subprocess.check_output([sys.executable, "-c", FIRST_SCREEN, demo.root], text=True).split()
    assert "memtui.ui.features.layers.view" in modules
    assert [name for name in modules if name.startswith(NOT_FOR_THE_FIRST_SCREEN)] == []


def test_each_late_module_is_the_one_that_the_type_checker_sees():
    late, imported = set(), set()
    for path in Path(ui.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name("LateModule"), [ast.Constant(module)])):
                    late.add((path, name, module))
                case ast.ImportFrom(package, aliases):
                    imported |= {
                        (path, each.asname or each.name, f"{package}.{each.name}") for each in aliases
                    }
    assert late
    assert late - imported == set()


def test_a_view_with_no_badge_is_mounted_when_it_is_first_shown(squad, launch):
    app = launch(squad)
    assert mounted_views(app) == ["Layers", "Queue", "Inbox", "Changes", "Health"]
    app.press("6", "enter", "1", "6")
    assert mounted_views(app)[5:] == ["Budget", "Weights"]


def test_keys_typed_ahead_reach_a_view_that_is_not_mounted_yet(squad, launch):
    keys = "6j\nj"
    patient = launch(squad, stays=True)
    for key in keys:
        patient.type(key)
    hasty = Driver(squad.root, (100, 36), typed_at_start=keys)
    try:
        assert hasty.app.screen.view.rows.cursor > 0
        assert hasty.cursor == patient.cursor
    finally:
        hasty.close()


def test_the_checks_run_once_at_launch_and_fill_the_caches(squad, launch, monkeypatch):
    checked = set()
    check_context = rules.CheckContext
    monkeypatch.setattr(rules, "CheckContext", lambda store: checked.add(store) or check_context(store))
    cache_files.clear(squad.root)
    launch(squad, stays=True)
    assert len(checked) == 1
    assert cache_files.load(squad.root, "parsed")
    assert cache_files.load(squad.root, "findings")


def test_moving_the_cursor_does_not_lay_out_the_screen(empty, launch, monkeypatch):
    empty.write(".memtui/config.yaml", "folder: memory\n")
    for name, length in (("a", 1), ("b", 200), ("c", 100)):
        empty.write(f"memory/decisions/{name}.md", f"# Note {name}\n\n" + f"- line of {name}\n" * length)
    app = launch(empty)
    layouts = []
    refresh_layout = Screen._refresh_layout

    def count(screen, size=None, scroll=False):
        layouts.append(scroll)
        refresh_layout(screen, size, scroll)

    monkeypatch.setattr(Screen, "_refresh_layout", count)
    app.press("j").sees("line of b").press("j").sees("line of c").press("g").sees("line of a")
    assert layouts == []


def test_a_chore_waits_for_the_curator_and_for_the_chore_before_it():
    first_may_end = threading.Event()
    begun = []

    def first():
        begun.append("first")
        first_may_end.wait(30)

    async def scenario():
        chores = Chores()
        with chores.curator_job():
            both = asyncio.gather(chores.run(first), chores.run(lambda: begun.append("second")))
            await asyncio.sleep(0.05)
            assert begun == []
        while not begun:
            await asyncio.sleep(0.01)
        assert begun == ["first"]
        first_may_end.set()
        await both

    asyncio.run(scenario())
    assert begun == ["first", "second"]


@pytest.mark.parametrize("follows_key", [True, False])
def test_no_chore_gets_in_between_the_jobs_that_a_key_starts(monkeypatch, follows_key):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(background, "QUIET_SECONDS", 1)
    monkeypatch.setattr(background, "time", SimpleNamespace(monotonic=lambda: clock.now))

    async def scenario():
        chores = Chores()
        if follows_key:
            chores.note_key()
        with chores.curator_job():
            clock.now += 5
        quiet = asyncio.create_task(chores.until_quiet())
        await asyncio.sleep(0)
        assert quiet.done() != follows_key
        clock.now += 1
        await quiet

    asyncio.run(scenario())
