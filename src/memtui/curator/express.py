"""Send a message without loading the layouts and the planners, which take longer than all the rest.

It refuses nothing. Whatever a gate could have a word to say about is left to the Curator.
"""

import os
from pathlib import Path
from typing import Any

from memtui.curator import environment
from memtui.layouts.native.new_message import message_id, message_path, spell_message
from memtui.model.change import Change, Edit
from memtui.model.config import HOME, STATE, State
from memtui.model.credentials import MASK, secrets_in
from memtui.model.desk import title_of
from memtui.model.text import Text, quoted
from memtui.store.config_file import load_config
from memtui.store.disk import DiskFiles
from memtui.store.writer import Writer


def send_at_once(start: Path, text: str, **keys: Any) -> tuple[str, Change] | None:
    """Its id, and what was written. None, with nothing written, unless the case is a plain one."""
    root = start.resolve()
    if not text.strip() or not os.path.isdir(root / HOME) or os.path.lexists(root / STATE):
        return None
    files = DiskFiles(root)
    loaded, now = load_config(files, place_only=True), environment.now()
    path = message_path(loaded.config.folder, now, os.urandom(6).hex())
    if loaded.findings or loaded.config.globs or loaded.config.state != State():
        return None
    if not (actor := environment.agent()):
        from memtui.store.git import Git  # late: an agent has no use for it

        actor = Git(root).person()
    content = spell_message(actor.name, now, text, **keys)
    if os.path.realpath(root / path) != str(root / path) or MASK in content or any(secrets_in(content)):
        return None
    change = Change("send", f"Send {quoted(title_of(text))}", (Edit(path, None, Text(content)),), ())
    Writer(root).append(change)
    return message_id(path), change
