"""The action table is collected from the features, and actions ask the views what is under the cursor."""

import importlib
import pkgutil
import subprocess
import sys

from memtui.ui import features
from memtui.ui.action_table import ACTIONS
from memtui.ui.late import import_late_modules
from memtui.ui.view import View
from memtui.ui.view_names import EVERYWHERE, INCIDENTS, RETURNED, START, TASKS, UNDONE


def test_every_features_actions_are_in_the_table_once():
    names = []
    for module in pkgutil.walk_packages(features.__path__, f"{features.__name__}."):
        actions = getattr(importlib.import_module(module.name), "ACTIONS", [])
        names += [action.name for action in actions]
    assert sorted(names) == sorted(ACTIONS)


def test_no_two_actions_share_a_place():
    places = {(action.group, action.order) for action in ACTIONS.values()}
    assert len(places) == len(ACTIONS)


def labels_below(view_type):
    for subclass in view_type.__subclasses__():
        if "label" in vars(subclass):
            yield subclass.label
        yield from labels_below(subclass)


def test_every_view_name_has_a_view():
    import_late_modules()
    labels = set(labels_below(View))
    assert sorted([*labels, START, INCIDENTS, TASKS, RETURNED, UNDONE]) == sorted(EVERYWHERE)


def test_the_first_frame_imports_no_view_and_no_layout():
    script = "import sys, memtui.ui.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in modules if name.startswith(("memtui.ui.features", "memtui.layouts"))] == []


def test_copy_takes_the_id_of_each_kind_of_row(squad, launch):
    message_id = squad.ask("inbox", "send", "Hello", agent="kim")["id"]
    app = launch(squad, (160, 40))
    app.press("2", "y").sees(f"clipboard: {squad.ask('queue')[0]['id']}")
    app.press("3", "y").sees(f"clipboard: {message_id}")
    app.press("6", "y").sees("clipboard: squad:wren")
    app.press("enter").sees("squad:wren · ").press("y").sees("clipboard: ")
    app.press("escape", "4", "y").sees("there is nothing under the cursor")
