"""Build what `memtui hook start` prints for a client."""

from dataclasses import replace

from memtui.layouts.connections import CONNECTIONS, HOOK_CLIENTS
from memtui.model.agent_instructions import INSTRUCTIONS
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.start_up_text import reader_profile, start_up_text_of
from memtui.snapshot.profiles import NATIVE, profile_from
from memtui.snapshot.start_hook import start_cap, start_hook, without_start_hook

__all__ = ["HOOK_CLIENTS", "start_hook_answer"]  # a front may not import the layouts


def start_hook_answer(snapshot: Snapshot, client: str, agent: str, folder: str) -> str:
    """Return the start-up text for an agent whose client is started in that folder, in the client's form."""
    connection = CONNECTIONS[client]
    assert connection.hooks
    native = reader_profile(snapshot, NATIVE, agent=agent)
    native = replace(native, files=start_up_text_of(snapshot, native).files)
    own = profile_from(snapshot, client, folder)
    has_instructions = connection.starts_server(snapshot.context.content)
    hook = start_hook(
        snapshot,
        native,
        client=without_start_hook(own) if own else None,
        cap=start_cap(snapshot.context, connection.hooks),
        instructions="" if has_instructions else INSTRUCTIONS,
    )
    return connection.hooks.format_start(hook.text) if hook.text else ""
