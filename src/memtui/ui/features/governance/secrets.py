"""Show or mask secrets on screen, and redact them from the store."""

from memtui.actions.governance.redact import Redact
from memtui.text.secrets.detection import secrets_in
from memtui.ui.action import Action, AppScreen, Target, Topic
from memtui.ui.availability import needs_row
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.features.governance.audit import AuditView
from memtui.ui.forms import REASON
from memtui.ui.styles import secret_mask
from memtui.ui.view import View
from memtui.ui.view_names import AUDIT, HEALTH, INBOX, INCIDENTS, LAYERS, QUEUE, START, TASKS


def toggle_secrets(screen: AppScreen) -> None:
    secret_mask.is_revealed = not secret_mask.is_revealed
    screen.view.rebuild()
    screen.tell("Secrets are shown." if secret_mask.is_revealed else "Secrets are masked.")


def _name_to_redact(view: View) -> str:
    if isinstance(view, AuditView):
        return view.row_id
    return view.memory.path if view.memory else view.row_path


async def redact(screen: AppScreen) -> None:
    name = _name_to_redact(screen.view)
    content = screen.snapshot.context.content(screen.view.row_path) or ""
    typed_secret = ""
    if not any(secrets_in(content)):
        answer = await screen.ask(Prompt("No secret was found here. Which text should be removed?"))
        if answer is None:
            return
        typed_secret = answer
    await screen.review("redact", lambda values: Redact(name, (typed_secret,), values["reason"]), [REASON])


ACTIONS = [
    Action(name="reveal", keys="", description="Show or mask secrets",
           group=Topic.GOVERNANCE, order=30, run=toggle_secrets),
    Action(name="redact", keys="", description="Redact a secret from every copy",
           group=Topic.GOVERNANCE, order=40,
           views=(START, LAYERS, QUEUE, INBOX, INCIDENTS, HEALTH, AUDIT, TASKS),
           target=Target.ONE_ROW,
           run=redact, why_not=needs_row),
]  # fmt: skip
