"""Show or mask secrets on screen, and redact them from the store."""

from memtui.actions.governance.redact import Redact
from memtui.text.secrets.detection import secrets_in
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.features.governance.audit import AuditView
from memtui.ui.forms import REASON
from memtui.ui.styles import secret_mask
from memtui.ui.view import View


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
