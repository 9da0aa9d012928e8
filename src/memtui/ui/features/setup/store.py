"""Connect agents, add the CI check or a state branch, and import a table."""

import os
from dataclasses import replace

from memtui.actions.engine.plan import Intent
from memtui.actions.setup.ci import SetUpCi
from memtui.actions.setup.connect import Connect, connect_choices
from memtui.actions.setup.import_table import Import
from memtui.actions.setup.init import Init
from memtui.actions.setup.state_branch import KeepStateApart
from memtui.curator.curator import Curator
from memtui.model.import_table import Table
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.setup.consent import ask_about_folders

_SKILL_CHOICES = {"as it is": None, "add /review-memory": True, "remove": False}


async def set_up(screen: AppScreen) -> None:
    steps: dict[str, Intent] = {
        **connect_choices(),
        "Add the CI gate and CODEOWNERS lines": SetUpCi(),
        "Keep what agents write on a state branch": KeepStateApart(),
        "Give memtui's own memory a folder": Init(),
    }
    options: list[Option[Intent | None]] = [Option(label, intent) for label, intent in steps.items()]
    if screen.snapshot.folders_to_ask_about:
        options.insert(0, Option("Allow or refuse a folder outside the project", None))
    chosen = await screen.ask(Picker("Choose what to set up", options))
    if not chosen:
        return
    intent = chosen.value
    if intent is None:
        await ask_about_folders(screen)
    elif isinstance(intent, Connect):
        await _connect(screen, intent)
    else:
        await screen.review("set up", lambda _: intent)


async def _connect(screen: AppScreen, intent: Connect) -> None:
    def build(values: Values) -> Connect:
        return replace(intent, review_skill=_SKILL_CHOICES[values["skill"]])

    await screen.review("set up", build, [Field("skill", "Review skill", options=list(_SKILL_CHOICES))])


async def import_table(screen: AppScreen) -> None:
    fields = [
        Field("file", "File", placeholder="SQLite, CSV or JSON Lines"),
        Field("table", "Table", placeholder="if the database has several"),
        Field("key", "Key", placeholder="its column, if not key or id"),
        Field("content", "Content", placeholder="its column, if not content or body"),
        Field("workstream", "Workstream", placeholder="imported"),
    ]

    def build(values: Values) -> Import:
        file_name = values["file"].strip()
        if not file_name:  # the form needs a plan before anything is typed
            return Import(Table("a table", ()))
        path = screen.backend.curator.root / os.path.expanduser(file_name)
        table = Curator.read_table(path, values["table"], values["key"], values["content"])
        return Import(table, values["workstream"])

    await screen.review("import", build, fields)
