"""Decide on the call that an agent's client is about to make."""

import json
from pathlib import Path

from memtui.curator.curator import Curator
from memtui.frozen import frozen
from memtui.layouts.edit_calls import read_edit_call


@frozen
class Refusal:
    reason: str
    answer: str
    """The reason in the form that the client reads from standard output. Empty if it reads none."""


def refusal_of(curator: Curator, call_json: bytes, start: Path) -> Refusal | None:
    """Refuse a call that edits a file which only a person may change."""
    call = read_edit_call(json.loads(call_json))
    for path in call.paths:
        if curator.protects(Path(call.folder or start, path), call.new_text, call.old_text):
            reason = (
                f"{path} governs agents, so a person must approve a change to it. To change a policy or a "
                "decision, use memtui's propose tool with the new text, or run `memtui propose ID --text -`. "
                "For anything else, tell the person what you need, or run `memtui inbox send`."
            )
            return Refusal(reason, call.refusal(reason))
    return None
