"""Accept the present rules, see their drift, deal with secrets, and set the store up further."""

from typing import TYPE_CHECKING

from memtui.actions.engine.plan import Intent
from memtui.actions.governance.accept import Accept
from memtui.actions.governance.redact import Redact
from memtui.actions.queue.checklist import QueueItem
from memtui.actions.setup.ci import SetUpCi
from memtui.actions.setup.connect import connect_choices
from memtui.actions.setup.init import Init
from memtui.actions.setup.state_branch import KeepStateApart
from memtui.model.audit import AuditEntry
from memtui.queries.governance.policy_changes import drift_since
from memtui.queries.inbox.messages import Thread
from memtui.text.secrets.detection import secrets_in
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.flows.consent import ask_about_folders
from memtui.ui.flows.rulings import REASON
from memtui.ui.styles import secret_mask

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


async def accept(screen: "MainScreen") -> None:
    await screen.review("accept", lambda values: Accept((), values["reason"]), [REASON])


async def open_drift(screen: "MainScreen") -> None:
    since, snapshot = (
        await screen.ask(Prompt("Changes to policy since which date or git ref?", "30d")),
        screen.snapshot,
    )
    if since:
        screen.drift_view.drift = await screen.backend.run(lambda _: drift_since(snapshot, since.strip()))
        screen.open_view(screen.drift_view)
        screen.drift_view.rebuild()


def toggle_secrets(screen: "MainScreen") -> None:
    secret_mask.is_lifted = not secret_mask.is_lifted
    screen.view.rebuild()
    screen.tell("Secrets are shown." if secret_mask.is_lifted else "Secrets are masked.")


async def redact(screen: "MainScreen") -> None:
    row = screen.view.rows.current
    row = row.proposal if isinstance(row, QueueItem) else row.head.message if isinstance(row, Thread) else row
    name = row.id if isinstance(row, AuditEntry) else getattr(screen.view.memory or row, "path", "")
    is_found = any(secrets_in(screen.snapshot.context.content(getattr(row, "path", name)) or ""))
    typed = "" if is_found else await screen.ask(Prompt("No secret is found here. Which text should go?"))
    if typed is not None:
        await screen.review("redact", lambda values: Redact(name, (typed,), values["reason"]), [REASON])


async def set_up(screen: "MainScreen") -> None:
    steps: dict[str, Intent] = {
        **connect_choices(),
        "Add the CI gate and CODEOWNERS lines": SetUpCi(),
        "Keep what agents write on a state branch": KeepStateApart(),
        "Give memtui's own memory a folder": Init(),
    }
    options: list[Option[Intent | None]] = [Option(label, step) for label, step in steps.items()]
    if screen.snapshot.folders_to_ask_about:
        options.insert(0, Option("Allow or refuse a folder outside the project", None))
    chosen = await screen.ask(Picker("Set up what?", options))
    if chosen and (step := chosen.value):
        await screen.review("set up", lambda _: step)
    elif chosen:
        await ask_about_folders(screen)
